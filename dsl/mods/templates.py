"""Traits and actions with parameters, and the instances that are made of them.

`resist(fire)` becomes a trait of that very name, with the argument in each place of the parameter.
The template itself becomes a kind of trait, which all its instances are. An action that is `like`
an instance just starts from its text. Nothing after this step knows of parameters.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import cast

from attrs import evolve

from houserule.dsl.mods.conflicts import Key
from houserule.dsl.mods.instance_order import as_listed
from houserule.dsl.mods.merging import merged
from houserule.dsl.mods.patching import Catalogue, Entry
from houserule.dsl.mods.rewriting import shown, substituted, with_instances
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.wording import a, capital, counted, suggest, title_of

_LONGEST = 200


def instantiate(catalogue: Catalogue, wanted: Iterable[t.Instance], report: Report) -> None:
    """Make every instance that is named, and those that are `wanted` by a line-up."""
    _Instances(catalogue, report).make_all(wanted)


def form_of(template: t.Definition) -> str:
    return f"{template.name.text}({', '.join(each.text for each in template.parameters)})"


class _Instances:
    def __init__(self, catalogue: Catalogue, report: Report) -> None:
        self._catalogue, self._entries, self._report = catalogue, catalogue.entries, report
        self._stores = {entry.definition.name.text for entry in catalogue.of("store").values()}
        self._templates: dict[str, Entry] = {}
        self._used: set[str] = set()
        # The entries of each instance.
        self._made: dict[str, list[Key]] = {}
        self._waiting: list[t.Instance] = []

    def make_all(self, wanted: Iterable[t.Instance]) -> None:
        for key, entry in list(self._entries.items()):
            if entry.definition.parameters:
                del self._entries[key]
                self._take_in(entry)
        for key, entry in list(self._entries.items()):
            self._entries[key] = self._resolved(entry)
        tests = self._catalogue.tests
        tests[:] = [(layer, cast("t.Test", self._noted(test))) for layer, test in tests]
        self._waiting += wanted
        for instance in self._waiting:
            is_huge = instance.text.count("(") > limits.VALUE_DEPTH // 2 or instance.text[_LONGEST:]
            is_new = instance.text not in self._made
            if (is_new and len(self._made) == limits.INSTANCES) or is_huge:
                message = (
                    f"At most {limits.INSTANCES:,} traits can be made from parameters, "
                    f"with {_LONGEST} letters of values each. That is the limit."
                )
                hint = f"Does `{instance.template.text}` name itself, with other values each time?"
                self._report.error(instance.span, "limit", message, hint)
                self._catalogue.malformed.update(each.text for each in self._waiting)
                return
            self._make(instance)
        bundles = [entry.definition for entry in self._catalogue.of("bundle").values()]
        templates = {name: entry.definition for name, entry in self._templates.items()}
        for name in as_listed(list(self._made), bundles, templates, self._report):
            for key in (key for key in self._made[name] if key in self._entries):
                self._entries[key] = self._entries.pop(key)
        unused = (e for name, e in self._templates.items() if name not in self._used)
        self._catalogue.unused = [e.definition for e in unused if not self._may_be_meant(e)]

    def _may_be_meant(self, template: Entry) -> bool:
        """Stock is there for others to use, and tests are not always read."""
        texts = (file.source.text.lower() for file in template.layer.files)
        return (
            template.stock or sum(x.count(f"{template.definition.name.text}(") for x in texts) > 1
        )

    def _take_in(self, entry: Entry) -> None:
        template = entry.definition
        word, names = template.word.text, [each.text for each in template.parameters]
        if entry.owner or word in ("event", "rule", "kind", "tactics", "criteria"):
            hint = "Take its indentation away." if entry.owner else "Only a trait or an action can."
            if word == "event":
                hint = f"Give it fields instead: event {template.name.text}, {names[0]} = 0"
            self._report.error(
                template.name.span, "misplaced", "This cannot take parameters.", hint
            )
            self._catalogue.malformed.add(template.name.text)
            return
        for index, parameter in enumerate(template.parameters):
            if parameter.text in (*names[:index], "me", "it", "actor", "target", "this", "source"):
                message = f"`{parameter.text}` means something here already."
                self._report.error(parameter.span, "duplicate", message, "Pick another name.")
        self._templates[template.name.text] = entry
        parent = t.Name(template.word.span, "trait" if word == "action" else word)
        kind = t.Bundle(template.span, t.Name(parent.span, "kind"), template.name, parent, ())
        title = None if "{" in (template.title or "") else template.title
        kind = evolve(kind, title=title, about=template.about, parameters=template.parameters)
        self._catalogue.add_instance(evolve(entry, definition=kind))

    def _resolved(self, entry: Entry) -> Entry:
        definition = self._noted(entry.definition)
        return entry if definition is entry.definition else evolve(entry, definition=definition)

    def _noted(self, definition: t.Definition) -> t.Definition:
        """Writes out an instance that an action is `like`, and queues all others that are named."""
        if self._templates:
            definition = with_instances(definition, self._templates)
        for _ in range(limits.LIKENESS):
            like = definition.like if isinstance(definition, t.Event) else None
            if not isinstance(like, t.Instance):
                break
            base = self._filled_in(like)
            if base and not isinstance(base, t.Event):
                message = f"An action cannot be like {a(base.word.text)}."
                self._report.error(like.span, "wrong-kind", message)
            own = evolve(definition, like=None)  # type: ignore[call-arg]
            if isinstance(base, t.Event):
                made_from = (*getattr(own, "made_from", ()), like.template.text)
                whole = merged(evolve(base, title=None), own)
                own = evolve(whole, span=own.span, word=own.word, name=own.name, about=own.about)
                own = evolve(own, made_from=made_from)  # type: ignore[call-arg]
            definition = own
        nodes = list(t.walk(definition))
        likes = {id(each.like) for each in nodes if isinstance(each, t.Event)}
        found = (each for each in nodes[::-1] if isinstance(each, t.Instance))
        self._waiting += (each for each in found if id(each) not in likes)
        return definition

    def _filled_in(self, instance: t.Instance) -> t.Definition | None:
        name = instance.template
        if name.text not in self._templates:
            self._not_a_template(instance)
            return None
        self._used.add(name.text)
        template = self._templates[name.text].definition
        if len(instance.arguments) != len(template.parameters):
            message = f"`{name.text}` takes {counted(len(template.parameters), 'value')}."
            self._report.error(
                instance.span, "type", message, f"It is written: {form_of(template)}"
            )
            self._catalogue.malformed.add(instance.text)
            return None
        arguments = dict(
            zip((p.text for p in template.parameters), instance.arguments, strict=True)
        )
        title = template.title or title_of(name.text)
        if "{" not in title:
            title += f" ({', '.join(map(shown, instance.arguments))})"
        for parameter, argument in arguments.items():
            title = title.replace(f"{{{parameter}}}", capital(shown(argument)))
        body = with_instances(evolve(template, parameters=(), title=title), self._templates)
        return substituted(body, arguments, self._stores)

    def _not_a_template(self, instance: t.Instance) -> None:
        name = instance.template
        self._catalogue.malformed.add(instance.text)
        if any(key[1] == name.text for key in self._entries):
            message, hint = f"`{name.text}` takes no values.", f"Write just `{name.text}`."
        else:
            message = f"Nothing with parameters is called `{name.text}`."
            hint = suggest(name.text, self._templates, "ones")
            hint = hint or f"Declare it at the margin, as in: trait {name.text}(amount):"
        lost = (name.text in f.lost_names for each in self._catalogue.layers for f in each.files)
        if name.text not in self._catalogue.malformed and not any(lost):
            self._report.error(name.span, "unknown-name", message, hint)

    def _make(self, instance: t.Instance) -> None:
        if instance.text in self._made or (made := self._filled_in(instance)) is None:
            return
        name = t.Name(made.name.span, instance.text)
        if isinstance(made, t.Event):
            action = evolve(made, name=t.Name(made.word.span, ""), title=None)
            word = t.Name(made.word.span, "trait")
            made = t.Bundle(
                made.span, word, name, None, (action,), title=made.title, about=made.about
            )
        entry = evolve(self._templates[instance.template.text], definition=evolve(made, name=name))
        before = len(self._entries)
        self._catalogue.add_instance(entry)
        added = list(islice(reversed(self._entries), len(self._entries) - before))[::-1]
        self._made[instance.text] = added
        for key in added:
            self._entries[key] = self._resolved(self._entries[key])
