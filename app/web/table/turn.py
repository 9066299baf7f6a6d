"""What can be done now: the waiting question with its answers, or else all between fights."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from attrs import evolve
from nicegui import ui

from houserule.web.page.widgets import Text, box, button, icon_button, prose
from houserule.web.table import dialogs, forecasts, lineup
from houserule.web.table.prompt import Choice, Prompt
from houserule.web.table.tab import Tab, action_button, choice_button
from houserule.web.table.view import View


class TurnPanel:
    def __init__(self) -> None:
        self._box = box("turn", "section", aria_label="What next")
        self._drawn: object = None

    def show(self, tab: Tab) -> None:
        view, prompt = tab.view, tab.view.prompt
        if self._drawn == (drawn := (view.name, view.stamp)):
            return
        self._drawn = drawn
        self._box.classes(replace="turn" + " terse" * (prompt.is_turn or not view.is_waiting))
        with self._box.clear():
            with box("turn-head"):
                Text(prompt.title, tag="h2").props["aria-live"] = "polite"
                if "terse" in self._box.classes and any(each.about for each in prompt.choices):
                    icon_button("What these do", self._explain, "help_outline")
            with box("answers"):
                if prompt.about:
                    prose(prompt.about, "quiet small")
                _answers(tab, view) if view.is_waiting else _between_fights(tab, view)
            with box("tools"):
                _tools(tab, view)

    def _explain(self) -> None:
        self._box.classes(toggle="terse")


def _row(choices: tuple[Choice, ...], act: Callable[[Choice], Awaitable[object]]) -> None:
    is_numbers = all(each.label.removeprefix("-").isdecimal() for each in choices)
    if choices:
        with box("choices" + " faces" * is_numbers):
            for choice in choices:
                choice_button(choice, act)


def _answers(tab: Tab, view: View) -> None:
    prompt = view.prompt

    async def choose(choice: Choice) -> None:
        goes_on = more is not None and more.value and choice.line not in prompt.afterwards
        await tab.choose(evolve(choice, line=f"{choice.line} then") if goes_on else choice, view)

    _row(prompt.leading, choose)
    _row(prompt.choices, choose)
    more = ui.checkbox(f"Then {' or '.join(prompt.afterwards)}") if prompt.afterwards else None
    if prompt.field:
        _field(prompt, partial(tab.send, seen=view))


def _field(prompt: Prompt, send: Callable[[str], Awaitable[object]]) -> None:
    """The text goes with the press, since a field's own changes are sent only now and then."""

    async def answer(typed: str) -> None:
        text = typed.replace('"', "").strip() or prompt.default
        if text:
            # In quotes, a name or a deed is never taken for a command.
            await send(f'"{text}"' if prompt.is_text else text)

    with box("answer"):
        with box("typed", "label"):
            Text(prompt.field, "quiet", "span")
            field = box("takes-focus", "input", placeholder=prompt.default, autocomplete="off")
        done = button("OK", None, main=True).classes("acts")
    read = f"() => emit(getHtmlElement({field.id}).value)"
    done.on("click", lambda sent: answer(sent.args), js_handler=read)
    field.on(
        "keydown.enter", js_handler=f"(key) => key.repeat || getHtmlElement({done.id}).click()"
    )


def _between_fights(tab: Tab, view: View) -> None:
    has_party = any(not each.side for each in view.creatures)
    with box("choices"):
        if has_party:
            button("Start a fight", lambda: lineup.fight(tab), "sports_kabaddi", main=True)
        new = partial(tab.send, "/new", view)
        action_button("Make a character", new, "person_add", main=not has_party)
        button("Add several", lambda: lineup.party(tab), "group_add")
    _row((*view.prompt.leading, *view.prompt.choices), partial(tab.choose, seen=view))


def _tools(tab: Tab, view: View) -> None:
    def send(text: str, line: str, icon: str) -> ui.button:
        return action_button(text, partial(tab.choose, Choice(text, line), view), icon)

    prompt = view.prompt
    if prompt.can_go_back:
        send("Cancel", "/cancel", "close")
    if prompt.takes_homebrew:
        button("Homebrew", lambda: dialogs.mods(tab), "extension")
    if view.round is not None:
        button("Odds", lambda: forecasts.odds(tab, ""), "percent")
        if prompt.is_choice:
            button("Hint", lambda: forecasts.hint(tab), "lightbulb")
        dialogs.choices_menu(
            tab,
            "More",
            "more_horiz",
            Choice("Play out this round", "/auto round"),
            Choice("Play out the fight", "/auto"),
            Choice("Break off the fight", "/end"),
            also=("Bring in more\u2026", lambda: lineup.reinforce(tab)),
        )
    elif view.creatures and not view.is_waiting:
        send("Loot\u2026", "/loot ", "paid")
        send("Share", "/share", "call_split").props["title"] = "Share the money in the loot"
        send("Note\u2026", "/note ", "edit")
