"""The command line. static/table.js keeps its text, and recalls earlier lines."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Sequence

from houserule.web.page.widgets import Text, box, icon_button

_MOST_RECALLED = 50


class CommandLine:
    """`send` gives whether the line was carried out. If it was not, it is put back to be mended."""

    def __init__(self, send: Callable[[str], Awaitable[bool]]) -> None:
        self._send = send
        with box("typed", "label"):
            Text("Command", "quiet", "span")
            self._input = box(
                "command",
                "input",
                placeholder="Any line, or help",
                spellcheck="false",
                autocapitalize="off",
                autocomplete="off",
                enterkeyhint="send",
            )
        enter = icon_button("Send", None, "send")
        for element, event in ((self._input, "keydown.enter"), (enter, "click")):
            take = "() => { const line = table.takeLine(); if (line) emit(line) }"
            element.on(event, lambda sent: self._entered(sent.args), js_handler=take)

    async def _entered(self, line: str) -> None:
        if not await self._send(line):
            self._call("putBack", line)

    def begin(self, start: str) -> None:
        self._call("begin", start)

    def restore(self, history: Sequence[str]) -> None:
        self._call("restore", history[-_MOST_RECALLED:])

    def _call(self, function: str, argument: object) -> None:
        self._input.client.run_javascript(f"table.{function}({json.dumps(argument)})")
