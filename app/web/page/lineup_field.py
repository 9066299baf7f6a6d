"""The field for a line-up. The browser owns its text, so nothing lands in mid-word."""

from __future__ import annotations

import json
from collections.abc import Callable

from houserule.web.page.widgets import Text, box

# `given` is the text that the server knows of. `isInUse` lasts from the first touch until Enter.
_BEGIN = "({ target }) => { target.dataset.isInUse = 'yes' }"
_FINISH = """({ target }) => {
  const typed = target.value === (target.dataset.given ?? "") ? null : target.value;
  target.dataset.given = target.value;
  delete target.dataset.isInUse;
  emit({ typed: typed && typed.replace(/\\s*\\n\\s*/g, " ") });
}"""
_PUT = """{{
  const field = getHtmlElement({id});
  if (!field.dataset.isInUse) field.value = field.dataset.given = {text};
}}"""


class LineupField:
    """`entered` is called on Enter and on leaving the field, with None if nothing was typed."""

    def __init__(
        self, entered: Callable[[str | None], object], label: str = "Line-up", hint: str = ""
    ) -> None:
        with box("typed", "label"):
            Text(label, "quiet", "span")
            self._input = box(tag="textarea", rows="1", spellcheck="false", autocapitalize="off")
        self._input.props.update({"autocomplete": "off", "placeholder": hint, "enterkeyhint": "go"})
        for event in ("focus", "input", "pointerdown"):
            self._input.on(event, js_handler=_BEGIN)
        for event in ("keydown.enter.prevent", "blur"):
            self._input.on(event, lambda sent: entered(sent.args["typed"]), js_handler=_FINISH)

    def put(self, text: str) -> None:
        """Does nothing while the field is in use."""
        self._input.client.run_javascript(_PUT.format(id=self._input.id, text=json.dumps(text)))
