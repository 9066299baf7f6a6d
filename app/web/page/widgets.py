"""Small pieces that the whole page is made of."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nicegui import ui

from houserule.api.files import SUFFIX
from houserule.api.showing import Reading
from houserule.dsl.english.phrases import Passage
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.dsl.text.wording import spaced

STATIC = Path(__file__).parent.parent / "static"
SELECT = "dense outlined options-dense"
_CONTROLS = {
    "give it with --with": "pick it under Mods",
    "Add its file with --with": "Keep its file beside this one",
    "Use `houserule sweep`": "The Encounter page charts them",
    "--for takes": "This takes",
}
_ABOUT_A_FLAG = re.compile(r"(?<=[.?] )[^.?]*(?: --[a-z]{3}|`houserule )[^.]*\. ?")
Handler = Callable[[], Any]
# Shows a line of a file, by the name that messages give it.
GoTo = Callable[[str, int], Awaitable[None]]


class Text(ui.label):
    """Text in any tag. It is never read as markup."""

    def __init__(self, text: str = "", classes: str = "", tag: str = "div") -> None:
        super().__init__(text)
        self.tag = tag
        self.classes(classes)


def box(classes: str = "", tag: str = "div", **attributes: str) -> ui.element:
    element = ui.element(tag).classes(classes)
    element.props.update({key.replace("_", "-"): value for key, value in attributes.items()})
    return element


def prose(text: str, classes: str = "") -> None:
    """A message, with what it has between backticks set as code."""
    with box(classes, "p"):
        for index, part in enumerate(text.split("`") if text.count("`") % 2 == 0 else [text]):
            Text(part, tag="code" if index % 2 else "span")


def without_flags(message: str) -> str:
    """A message that is worded for the command line, as it holds for the page."""
    for flag, control in _CONTROLS.items():
        message = message.replace(flag, control)
    return _ABOUT_A_FLAG.sub("", message).strip()


def button(text: str, act: Handler | None, icon: str = "", *, main: bool = False) -> ui.button:
    made = ui.button(text, on_click=act, icon=icon or None, color=None)
    return made.props("no-caps no-wrap unelevated :ripple=false").classes("main" * main)


def icon_button(label: str, act: Handler | None, icon: str) -> ui.button:
    made = button("", act, icon).classes("bare")
    made.props.update({"aria-label": label, "title": label})
    return made


def menu() -> ui.menu:
    return ui.menu().props("role=menu")


def menu_item(text: str, act: Handler | None = None) -> ui.menu_item:
    return ui.menu_item(text, act).props("role=menuitem")


def link(text: str, act: Handler, classes: str = "link") -> Text:
    made = Text(text, classes, "button")
    made.on("click", act, [])
    return made


def track(share: float, tone: str = "") -> None:
    """A bar, filled that far."""
    with box("track"):
        box(f"fill {tone}").style(f"width: {share:.1%}")


def place(file: str, line: int, here: str) -> str:
    """`here` is the file in the editor."""
    return f"Line {line}" if file == here else f"{file}:{line}"


def complain(error: HouseruleError | str) -> None:
    text = error if isinstance(error, str) else _said(error)
    ui.notify(text.replace("`", ""), type="negative", multi_line=True, timeout=8000)


def showing_errors(act: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[None]]:
    """What the API refuses is said on the page."""

    async def showing(*arguments: object) -> None:
        with ui.context.client:
            try:
                await act(*arguments)
            except HouseruleError as error:
                complain(error)

    return showing


def opening_a_dialog(act: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[None]]:
    """For one that takes a moment to fill. A double click then opens it once."""

    async def once(*arguments: object) -> None:
        client = ui.context.client
        is_open = any(isinstance(each, ui.dialog) and each.value for each in client.content)
        if not (is_open or client.storage.get("is_opening")):
            client.storage["is_opening"] = True
            try:
                await act(*arguments)
            finally:
                client.storage["is_opening"] = False

    return showing_errors(once)


def _said(error: HouseruleError) -> str:
    said = " ".join(f"{d.message} {d.hint}" for d in error.diagnostics[:1])
    return without_flags(said or str(error))


def failure(error: HouseruleError) -> None:
    with box("failure", role="alert"):
        for fault in (each for each in error.diagnostics[:1] if each.file.lower().endswith(SUFFIX)):
            Text(f"{fault.file}:{fault.line}", "small")
        prose(_said(error))


@contextmanager
def dialog(title: str, classes: str = "") -> Iterator[ui.dialog]:
    """Opens when it has been filled, and is thrown away when it closes.

    A click outside does not close it: that may be a slip, or the second of a double click.
    """
    with ui.context.client.content, ui.dialog() as made, box(f"sheet {classes}"):
        made.props["aria-label"] = title
        with box("sheet-head"):
            Text(title, tag="h2")
            icon_button("Close", made.close, "close")
        yield made
    made.props("transition-show=fade transition-hide=fade transition-duration=120")
    made.props("no-backdrop-dismiss no-shake")
    made.on("hide", made.delete, [])
    made.open()


def reading(found: Reading, go: Handler | None = None) -> None:
    entry = found.entry
    with box("reading"):
        with box("titled"):
            link(entry.title, go, "name") if go else Text(entry.title, "name")
            Text(", ".join((spaced(entry.word), *found.tags)), "quiet")
        if entry.about:
            prose(entry.about, "about")
        if found.stats:
            with box("stats"):
                for title, value in found.stats:
                    Text(f"{title} {value}", "stat")
        for trait in found.traits:
            Text(trait.entry.title, "trait")
            _passages(trait.rules or (Passage(trait.entry.about),))
        _passages((*map(Passage, found.picks), *found.rules, *found.telling))


def _passages(passages: Iterable[Passage], tag: str = "div") -> None:
    for each in passages:
        with box("passage", tag):
            Text(each.text, tag="span")
            if each.steps:
                with box(tag="ul"):
                    _passages(each.steps, "li")
