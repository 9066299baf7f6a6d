"""Dialogs that ask one thing, and stay open to say what is wrong with the answer."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence

from nicegui import ui

from houserule.api.files import SUFFIX
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.dsl.text.wording import capital, spaced
from houserule.web.page.widgets import SELECT, Text, box, button, dialog, failure

_FIELD = "outlined dense autofocus"


def _submit(sheet: ui.dialog, label: str, act: Callable[[], Awaitable[None]]) -> ui.button:
    trouble = box()

    async def submit() -> None:
        made.disable()
        try:
            await act()
        except HouseruleError as error:
            with trouble.clear():
                failure(error)
            made.enable()
        else:
            sheet.close()

    with box("buttons last"):
        button("Cancel", sheet.close)
        made = button(label, submit, main=True)
    return made


def _on_enter(field: ui.input, submit: ui.button) -> None:
    field.on("keydown.enter.prevent", js_handler=f"() => getHtmlElement({submit.id}).click()")


def new(kinds: Sequence[str], start: Callable[[str, str], Awaitable[None]]) -> None:
    with dialog("Start something new") as sheet:
        Text("It starts as a working example with a test, for you to make your own.", "quiet")
        name = ui.input("Name").props(_FIELD)
        titles = {each: capital(spaced(each)) for each in kinds}
        kind = ui.select(titles, label="Kind", value=kinds[0]).props(SELECT)
        _on_enter(name, _submit(sheet, "Start", lambda: start(kind.value, name.value or "")))


def file_name(title: str, name: str, act: Callable[[str], Awaitable[None]]) -> None:
    with dialog(title) as sheet:
        field = ui.input("File name", value=name).props(_FIELD)
        _on_enter(field, _submit(sheet, title.split()[0], lambda: act(_with_suffix(field.value))))


def _with_suffix(typed: str | None) -> str:
    name = (typed or "").strip()
    return name if name.lower().endswith(SUFFIX) else name + SUFFIX


def reason(title: str, approve: Callable[[str], Awaitable[None]]) -> None:
    async def act() -> None:
        if not (field.value or "").strip():
            raise UsageError("Give a reason. It is shown with the verdict, and in the book.")
        await approve(field.value)

    with dialog(f"Approve {title}") as sheet:
        Text("As the referee, you overrule the verdict. This adds a line to the file.", "quiet")
        field = ui.input("Reason").props(_FIELD)
        _on_enter(field, _submit(sheet, "Approve", act))


def delete(name: str, act: Callable[[], Awaitable[None]]) -> None:
    with dialog("Delete this file") as sheet:
        Text(f"{name} will be deleted, with any unsaved changes. This cannot be undone.")
        _submit(sheet, "Delete", act)


def discard(name: str, act: Callable[[], Awaitable[None]]) -> None:
    with dialog("Discard unsaved changes") as sheet:
        Text(f"All that has not been saved in {name} will be thrown away.")
        _submit(sheet, "Discard", act)
