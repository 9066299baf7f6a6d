"""Applies layers to one another by name, giving one catalogue of definitions for the checker.

Parts that are written inside a creature or trait are lifted out under their own names, so that a
mod can reach them too.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from houserule.dsl.model.declarations import Change
from houserule.dsl.mods.conflicts import WHOLE, ConflictTracker, Key
from houserule.dsl.mods.keys import SPACES, inner_parts, key_of, named_in
from houserule.dsl.mods.layers import Layer, comes_with
from houserule.dsl.mods.merging import merged, parts_of
from houserule.dsl.mods.optional import left_out
from houserule.dsl.mods.removals import Removals
from houserule.dsl.mods.rewriting import renamed
from houserule.dsl.mods.stock import foundations, is_started_alike
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import NOWHERE, Span
from houserule.dsl.text.vocabulary import FORMS
from houserule.dsl.text.wording import a, quoted, suggest

_BUILT_IN = {
    ("bundle", "creature"): "kind",
    ("bundle", "trait"): "kind",
    ("store", "actions"): "stat",
}

_FORMS = FORMS | {"tag": FORMS["tags"]}
_ENGINE = Layer("", (), None)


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
        self._conflicts = ConflictTracker(layers, report)
        self.removed = Removals(layers, self._conflicts)
        self.malformed: set[str] = set()
        # The templates of which no instance is made.
        self.unused: list[t.Definition] = []
        self._report = report
        self._deleted: dict[Key, tuple[Layer, Span]] = {}
        self._left_out = left_out(layers, report)
        self._kinds = _kinds_in(layers)
        for definition in _built_in():
            stock = isinstance(definition, t.Store)
            self._add(Entry(definition, "", _ENGINE, stock), logged=False)
        for layer in layers:
            self._apply(layer)
        while orphan := next(self._orphaned_stock(), None):
            self._delete(*orphan)

    def of(self, space: str) -> dict[str, Entry]:
        return {name: entry for (each, name), entry in self.entries.items() if each == space}

    def _apply(self, layer: Layer) -> None:
        patches: list[t.Patch | t.Remove] = []
        tells = {key: entry for key, entry in self.entries.items() if key[0] == "tell"}
        for file in layer.files:
            stock = False
            for declaration in (d for d in file.declarations if id(d) not in self._left_out):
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
        # The event's old `tell` may repeat arithmetic that the new body no longer does.
        for each in t.walk(tuple(patches)):
            key = ("tell", each.name.text) if isinstance(each, t.Event) and each.body else None
            if key and key in tells and self.entries.get(key) is tells[key]:
                del self.entries[key]

    def _orphaned_stock(self) -> Iterator[tuple[Key, Layer, Span]]:
        """Each with the mod and the line that deleted what it rests on."""
        stock = ((key, e) for key, e in self.entries.items() if e.stock and not e.owner)
        for key, entry in stock if self._deleted else ():
            for needed, name in foundations(entry.definition):
                cause = self._deleted.get(needed)
                if cause and self.removed.is_beneath(name.span, cause[1]):
                    yield key, *cause

    def _is_stock(self, chapter: t.Chapter) -> bool:
        words = [d.names[0].text if isinstance(d, t.Flag) else "" for d in chapter.details]
        for detail, word in zip(chapter.details, words, strict=True):
            if word not in ("stock", "optional"):
                message = "Only `stock` or `optional` can stand here."
                self._report.error(detail.span, "misplaced", message)
        return "stock" in words

    def _add(self, entry: Entry, logged: bool = True) -> None:
        definition = entry.definition
        if self._is_malformed(definition):
            return
        if not definition.name.text and not entry.owner:
            message = f"This {definition.word.text} needs a name."
            hint = "Only one inside a trait can go without: it takes the trait's name."
            self._report.error(definition.span, "syntax", message, hint)
            return
        definition = self._with_local_names(named_in(definition, entry.owner))
        entry = evolve(entry, definition=definition)
        key = self._key(definition, entry.owner)
        old = self.entries.get(key)
        overrules = old and key[0] == "ruling" and old.layer is self.layers[0] is not entry.layer
        if old and not overrules and not self._yields_as_stock(key, entry):
            return
        self.entries[key] = entry
        self.removed.forget(definition.name.text)
        if logged and not entry.owner:
            self._log(entry.layer, "add", definition, definition.span)
        self._lift_parts(definition, entry)

    def _is_malformed(self, definition: t.Definition) -> bool:
        """A stat or an action that does not parse as one can still parse as a trait would."""
        word = definition.word.text
        is_misshapen = isinstance(definition, t.Bundle) and word in SPACES and word in _FORMS
        if is_misshapen:
            self._report_form(definition)
        return is_misshapen

    def _report_form(self, definition: t.Definition) -> None:
        word = definition.word.text
        self.malformed.add(definition.name.text)
        message = f"This `{word}` is not written as the language has it."
        hint = f"The usual form is: {_FORMS[word]}" if word in _FORMS else ""
        self._report.error(definition.word.span, "syntax", message, hint)

    def _lift_parts(self, definition: t.Definition, entry: Entry) -> None:
        # Those of a template are lifted from each of its instances.
        for member in () if definition.parameters else inner_parts(definition):
            self._add(Entry(member, definition.name.text, entry.layer, entry.stock))

    def add_instance(self, entry: Entry) -> None:
        self._add(entry, logged=False)

    def _with_local_names(self, definition: t.Definition) -> t.Definition:
        """Where another bundle has a part of the same name, this one's is `owner.name`."""
        owner, local = definition.name.text, {}
        if definition.parameters or not isinstance(definition, t.Bundle):
            return definition
        for part in (each for each in t.walk(definition.members) if isinstance(each, t.Definition)):
            name, (space, _) = part.name.text, key_of(part, "")
            other = self.entries.get((space, name))
            is_anothers = other and other.owner and owner not in self._owners_of(other)
            is_taken = is_anothers or (space, f"{owner}.{name}") in self.entries
            if is_taken and space in ("bundle", "event"):
                local[name] = f"{owner}.{name}"
        return (
            evolve(definition, members=renamed(definition.members, local)) if local else definition
        )

    def _owners_of(self, entry: Entry) -> list[str]:
        outer = self.entries.get(("bundle", entry.owner))
        return [entry.owner, *(self._owners_of(outer) if outer and outer.owner else ())]

    def _yields_as_stock(self, key: Key, new: Entry) -> bool:
        old = self.entries[key]
        word, name = old.definition.word.text, old.definition.name.text
        span = new.definition.name.span
        if isinstance(new.definition, t.Tag) and isinstance(old.definition, t.Tag):
            return False
        same = evolve(old.definition, about="", title=None) == evolve(
            new.definition, about="", title=None
        )
        if old.stock and old.layer is not new.layer:
            # Warn even of an exact copy: its author may not know of one inside a creature.
            if (old.owner or not same) and old.layer is not _ENGINE:
                message = f"This takes the place of the game's own {word} `{name}`."
                hint = f"If you mean to, write `replace {word} {name}`. If not, pick another name."
                self._report.warn(span, "shadows", message, hint)
            self._delete(key, new.layer, new.definition.span)
            return True
        # Homebrew is at fault even if it came first, and the game's own mod then stays whole.
        game = self.layers[0]
        is_homebrew = old.layer is not _ENGINE and not comes_with(game, old.layer)
        if is_swapped := is_homebrew and comes_with(game, new.layer):
            self._discard(key)
            old, new = new, old
        self._report_duplicate(key, old, new)
        return is_swapped

    def _discard(self, key: Key) -> None:
        del self.entries[key]
        for part in [k for k, e in self.entries.items() if key == ("bundle", e.owner)]:
            self._discard(part)

    def _report_duplicate(self, key: Key, old: Entry, new: Entry) -> None:
        word, name = old.definition.word.text, old.definition.name.text
        called = "" if name == word else f" called `{name}`"
        message = f"There is already {a(word)}{called}, at {old.definition.span.place}."
        hint = "Give this one another name."
        if not called:
            hint = f"A game has only one. To swap it, write all of it after `replace {word}`."
        elif old.layer is not new.layer and not new.owner and word == new.definition.word.text:
            what = f"{word} {name}"
            hint += f" Or write `replace {what}` to swap it, or `change {what}` to alter a part."
        elif new.owner and key[0] == "bundle" and word == new.definition.word.text:
            hint += f" To use that one, write just `has {name}`."
        elif new.owner == name:
            hint = f"Without a name it takes its trait's. Name it: `action {name}_action`."
        self._report.error(new.definition.name.span, "duplicate", message, hint)

    def _patch(self, patch: t.Patch, layer: Layer) -> None:
        new = patch.definition
        if self._is_malformed(new):
            return
        key = self._target(new.word, new.name, self._key(new, "")[0])
        if key is None or (new.word.text == "kind" and self._is_built_in(key, patch)):
            return
        entry = self.entries[key]
        if type(new) is not type(entry.definition):
            self._report_form(new)
            return
        self._log(layer, patch.verb, new, patch.span)
        if patch.verb == "change":
            self._change(key, new, layer, patch.span)
        else:
            self._delete_parts(key, layer, patch.span)
            new = self._with_local_names(new)
            self.entries[key] = Entry(new, entry.owner, layer)
            self._lift_parts(new, self.entries[key])
        if not is_started_alike(entry.definition, self.entries[key].definition):
            # To stock that starts it, the old one is as good as gone.
            self._deleted[key] = layer, patch.span

    def _change(self, key: Key, new: t.Definition, layer: Layer, span: Span) -> None:
        entry = self.entries[key]
        new = new if entry.definition.parameters else self._with_local_names(new)
        for part, _, overrules in parts_of(new):
            self._conflicts.record(key, part if overrules else "", layer, span)
        self.entries[key] = evolve(entry, definition=merged(entry.definition, new))
        for member in () if entry.definition.parameters else inner_parts(new):
            named = named_in(member, new.name.text)
            inner = key_of(named, new.name.text)
            old = self.entries.get(inner)
            if old and old.owner == new.name.text and old.definition.word == member.word:
                self._log(layer, "change", named, member.span)
                self._change(inner, named, layer, member.span)
            else:
                self._conflicts.record(key, "", layer, span)
                self._add(Entry(member, new.name.text, layer))

    def _is_built_in(self, key: Key, patch: t.Patch | t.Remove) -> bool:
        """Built-in definitions can be added to, but not replaced or removed."""
        adds = isinstance(patch, t.Patch) and patch.verb == "change"
        if adds and not getattr(getattr(patch, "definition", None), "like", None):
            return False
        if word := _BUILT_IN.get(key):
            message = f"Every game has the {word} `{key[1]}`, so it has to stay."
            hint = f"To alter it, write `change {word} {key[1]}:`"
            self._report.error(patch.span, "built-in", message, hint)
        return key in _BUILT_IN

    def _find_removed(self, removal: t.Remove) -> bool:
        word, *names = removal.words
        name = " ".join(each.text for each in names) or word.text
        return (self._space(word.text, name), name) in self.entries

    def _is_import(self, word: str, name: str) -> bool:
        """Where `import` is a kind as well, only `import KIND:` is about spreadsheets."""
        return word == "import" and (word not in self._kinds or name in self._kinds)

    def _key(self, definition: t.Definition, owner: str) -> Key:
        word, name = definition.word.text, definition.name.text
        is_import = self._is_import(word, name) and not definition.parameters
        return (word, name) if is_import else key_of(definition, owner)

    def _space(self, word: str, name: str) -> str:
        if self._is_import(word, name):
            return word
        is_mark = word == "tag" and ("tag", name) not in self.entries
        return "bundle" if is_mark else SPACES.get(word, "bundle")

    def _remove(self, removal: t.Remove, layer: Layer) -> None:
        word, *names = removal.words
        if not names and word.text not in ("ladder", "order", "report"):
            found = [e for e in self.entries.values() if e.definition.name.text == word.text]
            kind = found[0].definition.word.text if found else "KIND"
            hint = f"Write: remove {kind} {word.text}"
            self._report.error(word.span, "syntax", "Say what kind of thing to remove.", hint)
            return
        text = " ".join(name.text for name in names)
        name = t.Name(names[0].span.to(names[-1].span), text) if names else word
        key = self._target(word, name, self._space(word.text, name.text))
        if key and not self._is_built_in(key, removal):
            self._log(layer, "remove", self.entries[key].definition, removal.span)
            self._delete(key, layer, removal.span)

    def _target(self, word: t.Name, name: t.Name, space: str) -> Key | None:
        """The entry that a patch names. A store inside a trait is found by its own name."""
        keys = [(space, name.text)] if (space, name.text) in self.entries else []
        if not keys or space != "store":
            keys += [k for k in self.entries if k[0] == space and k[1].endswith(f".{name.text}")]
        if not keys:
            if self._report.is_full:
                return None
            known = [e.definition.name.text for e in self.entries.values() if _is(e, word)]
            hint = suggest(name.text, known, f"choices of {word.text}")
            if name.text in self.removed:
                hint = self.removed.hint(name)
            elif elsewhere := [e for (_, n), e in self.entries.items() if n == name.text]:
                hint = f"It is {a(elsewhere[0].definition.word.text)}: write that instead."
            if not any(name.text in file.lost_names for each in self.layers for file in each.files):
                message = f"There is no {word.text} called `{name.text}`."
                self._report.error(name.span, "unknown-name", message, hint)
            return None
        actual = self.entries[keys[0]].definition.word.text
        if keys[1:]:
            owners = quoted(self.entries[key].owner for key in keys)
            hint = f"Write this line under `change KIND {self.entries[keys[0]].owner}:`"
            message = f"{owners} each have their own `{name.text}`."
            self._report.error(name.span, "ambiguous", message, hint)
            return None
        if actual != word.text:
            said = f", not {a(word.text)}" * (word.text not in ("every", "all", "each", "the"))
            message = f"`{name.text}` is {a(actual)}{said}."
            self._report.error(word.span, "wrong-kind", message, f"Write `{actual} {name.text}`.")
            return None
        return keys[0]

    def _delete(self, key: Key, layer: Layer, span: Span, went_with: str = "") -> None:
        self._delete_parts(key, layer, span)
        gone = self.entries.pop(key).definition
        self._deleted[key] = layer, span
        # An import has the name of its kind, which stays.
        if key[0] != "import":
            self.removed.note(gone, span, went_with)
        for space in ("table", "tell") if key[0] == "event" else ():
            if self.entries.pop((space, key[1]), None):
                self._conflicts.record((space, key[1]), WHOLE, layer, span)

    def _delete_parts(self, key: Key, layer: Layer, span: Span) -> None:
        self._conflicts.record(key, WHOLE, layer, span)
        for part in [
            k for k, e in self.entries.items() if key[0] == "bundle" and e.owner == key[1]
        ]:
            if part in self.entries:
                self._delete(part, layer, span, key[1])

    def _log(self, layer: Layer, verb: str, what: t.Definition, span: Span) -> None:
        if layer is not self.layers[0]:
            self.changes.append(Change(layer.name, verb, what.word.text, what.name.text, span))


def _built_in() -> list[t.Definition]:
    kind, stat = t.Name(NOWHERE, "kind"), t.Name(NOWHERE, "stat")
    actions, one = t.Name(NOWHERE, "actions"), t.Number(NOWHERE, 1)
    return [
        t.Bundle(NOWHERE, kind, t.Name(NOWHERE, "creature"), None, (), about="Any combatant."),
        t.Bundle(NOWHERE, kind, t.Name(NOWHERE, "trait"), None, (), about="Anything held."),
        t.Store(NOWHERE, stat, actions, None, one, about="How many actions a turn may spend."),
    ]


def _kinds_in(layers: Sequence[Layer]) -> set[str]:
    written = (each for layer in layers for file in layer.files for each in file.declarations)
    kinds = (each for each in written if isinstance(each, t.Bundle) and each.word.text == "kind")
    return {"creature", "trait", *(each.name.text for each in kinds)}


def _is(entry: Entry, word: t.Name) -> bool:
    return entry.definition.word.text == word.text
