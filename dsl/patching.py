"""Applies layers to one another by name, giving one catalogue of definitions for the checker.

Parts that are written inside a creature or trait are lifted out under their own names, so that a
mod can reach them too.
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from houserule.dsl.diagnostics import Report
from houserule.dsl.layers import Layer, followed
from houserule.dsl.merging import merged, parts_of
from houserule.dsl.model import Change
from houserule.dsl.source import NOWHERE, Span
from houserule.dsl.syntax import tree as t
from houserule.dsl.vocabulary import FORMS
from houserule.dsl.wording import a, suggest

# Names clash only within one space, so an ability can be called the same as a roll.
_SPACES = dict.fromkeys(("action", "event", "roll"), "event")
_SPACES |= dict.fromkeys(("stat", "counter", "pool", "link"), "store")
_SPACES |= {word: word for word in ("table", "tell", "ladder", "order", "report", "tag")}
_SPACES |= {"criteria": "criteria", "approve": "ruling", "veto": "ruling"}
_WHOLE = "the whole"

_ENGINE = Layer("", (), None)

Key = tuple[str, str]


@frozen(eq=False)
class Entry:
    definition: t.Definition
    # The name of the bundle that it is written in, or "".
    owner: str
    layer: Layer
    # From a chapter of stock content, which gives way to any other of the same name.
    stock: bool = False


class Catalogue:
    def __init__(self, layers: Sequence[Layer], report: Report) -> None:
        self.layers = layers
        self.entries: dict[Key, Entry] = {}
        self.tests: list[tuple[Layer, t.Test]] = []
        self.chapters: list[t.Chapter] = []
        self.changes: list[Change] = []
        # Names that a mod took away. Lists that still hold them just get shorter.
        self.removed: dict[str, Span] = {}
        self.misshapen: set[str] = set()
        self._report = report
        self._may_overrule = followed(layers)
        self._set_by: dict[Key, dict[str, tuple[Layer, Span]]] = {}
        for definition in _built_in():
            stock = isinstance(definition, t.Store)
            self._add(Entry(definition, "", _ENGINE, stock), logged=False)
        for layer in layers:
            self._apply(layer)

    def of(self, space: str) -> dict[str, Entry]:
        return {name: entry for (each, name), entry in self.entries.items() if each == space}

    def _apply(self, layer: Layer) -> None:
        patches: list[t.Patch | t.Remove] = []
        for file in layer.files:
            stock = False
            for declaration in file.declarations:
                if isinstance(declaration, t.Chapter):
                    self.chapters.append(declaration)
                    stock = self._is_stock(declaration)
                elif isinstance(declaration, t.Test):
                    self.tests.append((layer, declaration))
                elif isinstance(declaration, t.Remove) and self._find_removed(declaration):
                    # At once, so that the same layer may then declare the name afresh.
                    self._remove(declaration, layer)
                elif isinstance(declaration, t.Patch | t.Remove):
                    patches.append(declaration)
                elif not isinstance(declaration, t.Header):
                    self._add(Entry(declaration, "", layer, stock))
        for patch in patches:
            if isinstance(patch, t.Remove):
                self._remove(patch, layer)
            else:
                self._patch(patch, layer)

    def _is_stock(self, chapter: t.Chapter) -> bool:
        for detail in chapter.details:
            if not (isinstance(detail, t.Flag) and detail.names[0].text == "stock"):
                self._report.error(detail.span, "misplaced", "Only `stock` can stand here.")
        return bool(chapter.details)

    def _add(self, entry: Entry, logged: bool = True) -> None:
        definition = entry.definition
        if self._is_misshapen(definition):
            return
        if not definition.name.text:
            if not entry.owner:
                message = f"This {definition.word.text} needs a name."
                hint = "Only one inside a trait can go without: it takes the trait's name."
                self._report.error(definition.span, "syntax", message, hint)
                return
            definition = evolve(definition, name=t.Name(definition.word.span, entry.owner))
            entry = evolve(entry, definition=definition)
        key = _key(definition, entry.owner)
        if key in self.entries and not self._gives_way(key, entry):
            return
        self.entries[key] = entry
        self.removed.pop(key[1], None)
        if logged and not entry.owner:
            self._log(entry.layer, "add", definition, definition.span)
        self._lift_parts(definition, entry)

    def _is_misshapen(self, definition: t.Definition) -> bool:
        """A stat or an action that does not parse as one can still parse as a trait would."""
        word = definition.word.text
        form = FORMS.get("tags" if word == "tag" else word)
        if not (isinstance(definition, t.Bundle) and word in _SPACES and form):
            return False
        self.misshapen.add(definition.name.text)
        message = f"This `{word}` is not written as the language has it."
        self._report.error(definition.word.span, "syntax", message, f"The usual form is: {form}")
        return True

    def _lift_parts(self, definition: t.Definition, entry: Entry) -> None:
        for member in definition.members if isinstance(definition, t.Bundle) else ():
            if isinstance(member, t.Definition):
                self._add(Entry(member, definition.name.text, entry.layer, entry.stock))

    def _gives_way(self, key: Key, new: Entry) -> bool:
        old = self.entries[key]
        word, name = old.definition.word.text, old.definition.name.text
        span = new.definition.name.span
        if isinstance(new.definition, t.Tag) and isinstance(old.definition, t.Tag):
            return False
        same = evolve(old.definition, about="", title=None) == evolve(
            new.definition, about="", title=None
        )
        if old.stock and old.layer is not new.layer:
            if not same and old.layer is not _ENGINE:
                message = f"This takes the place of the game's own {word} `{name}`."
                hint = f"If you mean to, write `replace {word} {name}`. If not, pick another name."
                self._report.warn(span, "shadows", message, hint)
            self._delete(key)
            return True
        called = "" if name == word else f" called `{name}`"
        message = f"There is already {a(word)}{called}, at {old.definition.span.place}."
        hint = "Give this one another name."
        if old.layer is not new.layer and not new.owner and word == new.definition.word.text:
            what = f"{word} {name}" if called else word
            hint += f" Or write `replace {what}` to swap it, or `change {what}` to alter a part."
        elif new.owner == name:
            hint = f"Without a name it takes its trait's. Name it: `action {name}_action`."
        self._report.error(span, "duplicate", message, hint)
        return False

    def _patch(self, patch: t.Patch, layer: Layer) -> None:
        new = patch.definition
        if self._is_misshapen(new):
            return
        key = self._target(new.word, new.name, _key(new, "")[0], layer)
        if key is None:
            return
        entry = self.entries[key]
        if patch.verb == "replace":
            self._claim(key, _WHOLE, layer, patch.span)
            self._delete_parts(key)
            self.entries[key] = Entry(new, entry.owner, layer)
            self._log(layer, "replace", new, patch.span, entry.definition)
        else:
            for part, _, overrules in parts_of(new):
                self._claim(key, part if overrules else "", layer, patch.span)
            self.entries[key] = evolve(entry, definition=merged(entry.definition, new))
            self._log(layer, "change", new, patch.span, entry.definition)
        self._lift_parts(new, Entry(new, "", layer))

    def _find_removed(self, removal: t.Remove) -> bool:
        word, *names = removal.words
        name = " ".join(each.text for each in names) or word.text
        return (_SPACES.get(word.text, "bundle"), name) in self.entries

    def _remove(self, removal: t.Remove, layer: Layer) -> None:
        word, *names = removal.words
        space = _SPACES.get(word.text, "bundle")
        if not names and space not in ("ladder", "order", "report"):
            found = [e for e in self.entries.values() if e.definition.name.text == word.text]
            kind = found[0].definition.word.text if found else "KIND"
            hint = f"Write: remove {kind} {word.text}"
            self._report.error(word.span, "syntax", "Say what kind of thing to remove.", hint)
            return
        text = " ".join(name.text for name in names)
        name = t.Name(names[0].span.to(names[-1].span), text) if names else word
        if key := self._target(word, name, space, layer):
            self._claim(key, _WHOLE, layer, removal.span)
            self._log(layer, "remove", self.entries[key].definition, removal.span)
            for gone in self._delete(key):
                self.removed[gone] = removal.span

    def _target(self, word: t.Name, name: t.Name, space: str, layer: Layer) -> Key | None:
        """The entry that a patch names. A store inside a trait is found by its own name."""
        keys = [k for k in self.entries if k[0] == space and k[1].rpartition(".")[2] == name.text]
        keys.sort(key=lambda key: len(key[1]))
        if not keys:
            known = [e.definition.name.text for e in self.entries.values() if _is(e, word)]
            hint = suggest(name.text, known, f"choices of {word.text}")
            if name.text in self.removed:
                hint = f"It was removed at {self.removed[name.text].place}."
            elif elsewhere := [e for (_, n), e in self.entries.items() if n == name.text]:
                hint = f"It is {a(elsewhere[0].definition.word.text)}: write that instead."
            if not any(name.text in file.lost_names for each in self.layers for file in each.files):
                message = f"There is no {word.text} called `{name.text}`."
                self._report.error(name.span, "unknown-name", message, hint)
            return None
        actual = self.entries[keys[0]].definition.word.text
        if actual != word.text:
            message = f"`{name.text}` is {a(actual)}, not {a(word.text)}."
            self._report.error(word.span, "wrong-kind", message, f"Write `{actual} {name.text}`.")
            return None
        return keys[0]

    def _claim(self, key: Key, part: str, layer: Layer, span: Span) -> None:
        """Note that a layer sets a part. The part "" only adds, and clashes just with the whole."""
        set_by = self._set_by.setdefault(key, {})
        for other_part, (other, place) in set_by.items():
            clash = _WHOLE in (part, other_part) or (part and part == other_part)
            if clash and other not in self._may_overrule[layer]:
                what = (
                    f"`{key[1]}`" if _WHOLE in (part, other_part) else f"the {part} of `{key[1]}`"
                )
                game = self.layers[0].name
                self._report.error(
                    span,
                    "collision",
                    f"`{layer.name}` and `{other.name}` (at {place.place}) both set {what}.",
                    "Leave one out, or let this one win by starting its file with: "
                    f"mod {layer.name} for {game}, follows {other.name}",
                )
        set_by[part] = (layer, span)

    def _delete(self, key: Key) -> list[str]:
        gone = [key[1], *self._delete_parts(key)]
        del self.entries[key]
        if key[0] == "event":
            self.entries.pop(("table", key[1]), None)
            self.entries.pop(("tell", key[1]), None)
        return gone

    def _delete_parts(self, key: Key) -> list[str]:
        parts = [k for k, e in self.entries.items() if key[0] == "bundle" and e.owner == key[1]]
        return [name for part in parts if part in self.entries for name in self._delete(part)]

    def _log(
        self,
        layer: Layer,
        verb: str,
        new: t.Definition,
        span: Span,
        old: t.Definition | None = None,
    ) -> None:
        if layer is self.layers[0]:
            return
        before = {part: text for part, text, overrules in parts_of(old) if overrules} if old else {}
        parts = [(part, before.get(part, ""), text) for part, text, _ in parts_of(new)]
        shown = tuple(parts) if verb == "change" else ()
        self.changes.append(Change(layer.name, verb, new.word.text, new.name.text, span, shown))


def _built_in() -> list[t.Definition]:
    kind, stat = t.Name(NOWHERE, "kind"), t.Name(NOWHERE, "stat")
    actions, one = t.Name(NOWHERE, "actions"), t.Number(NOWHERE, 1)
    return [
        t.Bundle(NOWHERE, kind, t.Name(NOWHERE, "creature"), None, (), about="Any combatant."),
        t.Bundle(NOWHERE, kind, t.Name(NOWHERE, "trait"), None, (), about="Anything held."),
        t.Store(NOWHERE, stat, actions, None, one, about="How many actions a turn may spend."),
    ]


def _is(entry: Entry, word: t.Name) -> bool:
    return entry.definition.word.text == word.text


def _key(definition: t.Definition, owner: str) -> Key:
    name = definition.name.text
    if isinstance(definition, t.Bundle | t.State) and definition.word.text not in _SPACES:
        return "bundle", name
    if isinstance(definition, t.Tag) and definition.for_creatures:
        return "bundle", name
    space = _SPACES[definition.word.text]
    return space, f"{owner}.{name}" if owner and space == "store" else name
