"""Dialogs for looking things up: the cookbook, all that a game holds, and a rule's source."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

from attrs import frozen
from nicegui import ui

from houserule.api.highlighting import highlight
from houserule.api.listing import Entry
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.dsl.text.wording import capital, listed, spaced
from houserule.web.page.editor import Editor
from houserule.web.page.widgets import Handler, Text, box, button, dialog, failure, reading
from houserule.web.pool import Pool
from houserule.web.work import examples, quick_jobs
from houserule.web.work.draft import Draft

# Fills the element that it is given.
_Detail = Callable[[ui.element], Awaitable[None]]


@frozen
class _Item:
    title: str
    about: str
    detail: _Detail
    # Another name by which it is found.
    alias: str = ""

    def matches(self, words: Sequence[str], *, by_name: bool = False) -> bool:
        text = spaced(f"{self.title} {self.alias} {self.about * (not by_name)}").lower()
        return all(word in text for word in words)


class _SearchList:
    """A list that can be searched, and beside it the item that was chosen."""

    def __init__(self, groups: Mapping[str, Sequence[_Item]]) -> None:
        self._rows: list[tuple[ui.element, ui.element, _Item]] = []
        with box("search-list"):
            with box("index"):
                search = ui.input("Search", on_change=lambda event: self._filter(event.value or ""))
                search.props("dense outlined autofocus").on("keydown.enter", self.choose_first, [])
                with box("items"):
                    for title, items in groups.items():
                        heading = Text(title, tag="h3")
                        for item in items:
                            self._add(heading, item)
                    self._nothing = Text("Nothing matches.", "quiet")
            self._detail = box("detail")
        self._filter("")

    def _add(self, heading: ui.element, item: _Item) -> None:
        with box("item", "button") as row:
            Text(item.title, "name", "span")
            Text(item.about.replace("`", ""), "quiet", "span")
        row.on("click", partial(self._choose, item), [])
        self._rows.append((heading, row, item))

    def _filter(self, typed: str) -> None:
        self._words = spaced(typed).lower().split()
        for _, row, item in self._rows:
            row.visible = item.matches(self._words)
        wanted = {heading for heading, row, _ in self._rows if row.visible}
        for heading, _, _ in self._rows:
            heading.visible = heading in wanted
        self._nothing.visible = not wanted

    async def choose_first(self) -> None:
        """What is called so comes before what only mentions it."""
        found = [item for _, row, item in self._rows if row.visible]
        named = [item for item in found if item.matches(self._words, by_name=True)]
        if found:
            await self._choose((named or found)[0])

    async def _choose(self, chosen: _Item) -> None:
        for _, row, item in self._rows:
            if item is chosen or row.props.get("aria-current") == "true":
                row.props["aria-current"] = "true" if item is chosen else "false"
        with self._detail.clear():
            page = box("leaf")
        try:
            await chosen.detail(page)
        except HouseruleError as error:
            with page:
                failure(error)


async def cookbook(pool: Pool, game: str, use: Callable[[str], Awaitable[None]]) -> None:
    recipes = await pool.run(partial(examples.recipes, game))

    async def take(name: str) -> None:
        await use(name)
        sheet.close()

    async def detail(recipe: examples.Recipe, page: ui.element) -> None:
        tokens = await pool.run(partial(highlight, recipe.text))
        if not page.is_deleted:
            with page:
                with box("titled spread"):
                    Text(recipe.title, "name")
                    button("Open a copy", partial(take, recipe.name), "edit", main=True)
                Editor.showing(recipe.title, recipe.text, tokens)

    with dialog("Cookbook", "wide tall" * bool(recipes)) as sheet:
        if not recipes:
            Text("This game has no cookbook. Pick another game, or press New for a starter.")
            return
        items = [
            _Item(each.title, each.about, partial(detail, each), each.name) for each in recipes
        ]
        search_list = _SearchList({"Recipes": items})
    await search_list.choose_first()


async def reference(pool: Pool, draft: Draft) -> None:
    groups = await pool.run(partial(quick_jobs.reference, draft))

    async def detail(entry: Entry, page: ui.element) -> None:
        readings = await pool.run(partial(quick_jobs.look_up, draft, entry))
        text = "\n\n".join(source.text for each in readings for source in each.sources)
        tokens = await pool.run(partial(highlight, text))
        if not page.is_deleted:
            with page:
                for each in readings:
                    reading(each)
                for title, names in (
                    ("It has", entry.fields),
                    ("Its outcomes are", entry.outcomes),
                ):
                    if names:
                        Text(f"{title} {listed(names)}.", "quiet")
                if text:
                    Editor.showing(entry.title, text, tokens)

    with dialog("What the game holds", "wide tall"):
        search_list = _SearchList(
            {
                capital(spaced(group.name)): [
                    _Item(each.name, each.about or each.title, partial(detail, each), each.title)
                    for each in group.entries
                ]
                for group in groups
            }
        )
    await search_list.choose_first()


async def source(pool: Pool, draft: Draft, path: str, line: int, edit: Handler | None) -> None:
    text = await pool.run(partial(quick_jobs.source_of, draft, path))
    tokens = await pool.run(partial(highlight, text))
    with dialog(f"{path}, line {line}", "wide tall") as sheet:
        Editor.showing(path, text, tokens, line)
        if edit:
            with box("buttons last"):
                button("Edit this file", edit, "edit", main=True).on_click(sheet.close)
