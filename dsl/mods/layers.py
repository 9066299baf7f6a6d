"""Layers: a game, or one mod, as the files that make it up, and the order in which they apply."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.file_names import followed_as
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import suggest


@frozen(eq=False)
class Layer:
    """`name` is the header's, or for homebrew without one, the name of its file."""

    name: str
    files: tuple[t.File, ...]
    header: t.Header | None

    @property
    def span(self) -> Span:
        return self.header.span if self.header else Span(self.files[0].source, 0, 0)

    @property
    def follows(self) -> tuple[t.Name, ...]:
        details = self.header.details if self.header else ()
        return tuple(d.name for d in details if isinstance(d, t.Option) and _follows(d))


def _follows(detail: t.Detail) -> bool:
    return isinstance(detail, t.Option) and detail.word.text == "follows"


def comes_with(game: Layer, layer: Layer) -> bool:
    """Whether this is the game itself, or one of the mods in its own folder."""
    home = min(
        (file.source.path.replace("\\", "/").split("/")[:-1] for file in game.files), key=len
    )
    path = layer.files[0].source.path.replace("\\", "/").split("/")
    return layer is game or path[: len(home) + 1] == [*home, "mods"]


def layer_of(name: str, files: Sequence[t.File]) -> Layer:
    ordered = tuple(sorted(files, key=_reading_order))
    header = next((h for file in ordered for h in _headers(file)), None)
    return Layer(header.name.text if header else name, ordered, header)


def _headers(file: t.File) -> Iterator[t.Header]:
    return (each for each in file.declarations if isinstance(each, t.Header))


def _reading_order(file: t.File) -> tuple[bool, float, str]:
    """The header's file, then by chapter, then by content: what a file is called never matters."""
    chapters = [each.number for each in file.declarations if isinstance(each, t.Chapter)]
    names = [each.name.text for each in file.declarations if isinstance(each, t.Definition)]
    first = names[0] if names else ""
    return not any(_headers(file)), min(chapters, default=float("inf")), first + file.source.text


def in_order(game: Layer, mods: Sequence[Layer], report: Report) -> list[Layer]:
    """The game, then the mods as given, except that each comes after those that it follows."""
    _check_headers(game, mods, report)
    by_name = {followed_as(mod.name): mod for mod in mods}
    ordered = [game]
    waiting = list(mods)
    for mod in mods:
        for name in mod.follows:
            if name.text not in by_name:
                hint = suggest(name.text, by_name) or "Add its file with --with."
                message = f"There is no mod called `{name.text}` to follow."
                report.error(name.span, "unknown-name", message, hint)
    while waiting:
        ready = (m for m in waiting if not any(by_name.get(n.text) in waiting for n in m.follows))
        first = next(ready, None)
        mod = first or waiting[0]
        if first is None:
            message = f"The mod `{mod.name}` follows itself, by way of the mods that it follows."
            report.error(mod.span, "circle", message, "Take one `follows` away.")
        ordered.append(mod)
        waiting.remove(mod)
    return ordered


def followed(layers: Sequence[Layer]) -> dict[Layer, set[Layer]]:
    """For each of the layers, which are in order, those that it may overrule."""
    found: dict[Layer, set[Layer]] = {}
    for layer in layers:
        names = {name.text for name in layer.follows}
        earlier = [each for each in found if followed_as(each.name) in names]
        found[layer] = {layers[0], layer}.union(*(found[each] for each in earlier))
    return found


def _check_headers(game: Layer, mods: Sequence[Layer], report: Report) -> None:
    if game.header is None or game.header.game:
        lost = any(file.diagnostics for file in game.files) and game.header is None
        hint = (
            'A game starts with a line such as: game my_game "My Game"\n'
            "For homebrew or a mod, name its game first, and add the file with --with."
        )
        if not lost:
            report.error(game.span, "header", "This is not a whole game.", hint)
    named: dict[str, Layer] = {}
    for layer in (game, *mods):
        for extra in [h for file in layer.files for h in _headers(file)][1:]:
            message = f"There is a header already, at {layer.span.place}."
            report.error(extra.span, "header", message, "Give each mod a file of its own.")
        if layer is game or (header := layer.header) is None:
            continue
        if (first := named.setdefault(layer.name, layer)) is not layer:
            other, faulty = (layer, first) if comes_with(game, layer) else (first, layer)
            message = f"Another mod is called `{layer.name}`, at {other.span.place}."
            place = (faulty.header or header).name.span
            report.error(place, "duplicate", message, "Rename one of them.")
        if header.game is None:
            hint = f"To change the game, start with: mod {layer.name} for {game.name}"
            report.error(header.span, "header", "This is a whole game, not a mod.", hint)
        elif header.game.text != game.name:
            message = f"This mod is for `{header.game.text}`, and the game is `{game.name}`."
            hint = f"Name `{header.game.text}` as the game, or write `for {game.name}`."
            hint = suggest(header.game.text, [game.name]) or hint
            report.error(header.game.span, "header", message, hint)
        for detail in header.details:
            if not _follows(detail):
                message = "Only `follows OTHER_MOD` can stand here."
                report.error(detail.span, "misplaced", message)
