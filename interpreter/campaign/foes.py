"""Line-ups as a referee says them: with dice for a count, and with foes made up on the spot."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from houserule.dsl.model.declarations import Lineup, Member
from houserule.dsl.model.lineup import MissingInstanceError, as_name, read_lineup
from houserule.dsl.model.ranges import written_value
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import is_one_slip, singular, spaced, title_of
from houserule.interpreter.campaign import dice
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.prompter import Prompter

_BETWEEN = re.compile(r'"[^"]*"|[()]|,| and | vs\.? | versus | against ', re.IGNORECASE)
_VALUE = r"[-+]?[0-9]*d?[0-9]+(?:[-+][0-9]+)?"
_MEMBER = re.compile(
    rf"(?:(?P<count>{_VALUE}) |an? )?(?P<name>\"[^\"]+\"|[^\W\d][\w' -]*?)"
    r"(?: like (?P<like>[\w' -]+?))?(?P<called> \"[^\"]+\")?(?: with|:)? ?(?:\((?P<extras>.*)\))?",
    re.IGNORECASE,
)


class NewKindError(UsageError):
    """The line-up makes up a creature, which the rules need the `declaration` of."""

    def __init__(self, name: str, declaration: str, remark: str) -> None:
        super().__init__(f"`{name}` cannot be made up here. Give it another name.")
        self.name, self.declaration, self.remark = name, declaration, remark


def read(prompter: Prompter, text: str) -> Lineup:
    ruleset = prompter.live.ruleset
    try:
        return read_lineup(ruleset, text)
    except MissingInstanceError:
        raise
    except UsageError:
        parts = list(_members(prompter.live, text))
    return read_lineup(ruleset, "".join(_plain(prompter, each) + mark for each, mark in parts))


def _members(live: LiveState, text: str) -> Iterator[tuple[str, str]]:
    """Each with the mark that follows it, and with any bare `NAME NUMBER` put in brackets."""
    depth, start, parts = 0, 0, []
    for found in _BETWEEN.finditer(text):
        depth += (found[0] == "(") - (found[0] == ")")
        if not depth and found[0][0] not in '")':
            parts.append((text[start : found.start()].strip(), found[0] + " " * (found[0] == ",")))
            start = found.end()
    parts.append((text[start:].strip(), ""))
    stores = "|".join(re.escape(each.label.name) for each in live.ruleset.stores.values()) or "$^"
    pair = re.compile(rf"(?i)\b({stores})(?: ?[=:] ?| )({_VALUE})\b|\b({_VALUE}) ({stores})\b")
    members: list[tuple[str, list[str], str]] = []
    for part, mark in parts:
        pairs = [] if "(" in part else pair.findall(part)
        values = [f"{name or later}={value or earlier}" for name, value, earlier, later in pairs]
        rest = " ".join(pair.sub("", part).split()) if pairs else part
        if pairs and not rest and members:
            members[-1] = members[-1][0], [*members[-1][1], *values], mark
        else:
            members.append((rest, values, mark))
    for member, values, mark in members:
        yield member + f"({', '.join(values)})" * bool(values), mark


def _plain(prompter: Prompter, text: str) -> str:
    """One member, as any line-up could have it."""
    live, found = prompter.live, _MEMBER.fullmatch(text)
    if found is None:
        return text
    count, name, like = found["count"] or "", found["name"].strip('"'), found["like"] or ""
    called, extras = found["called"] or "", found["extras"] or ""
    if (rolled := dice.count_in(prompter, count)) is not None:
        count = str(rolled)
    kind = _kind(live, name)
    if kind is None and (extras or like):
        name = singular(name) if count not in ("", "1") else name
        raise _new_kind(live, name, like, extras)
    if kind is None:
        _check_known(live, name)
    elif like and _kind(live, like) not in live.ruleset.bundles[kind].family:
        raise UsageError(f"The rules have a `{kind}` already. Give this one another name.")
    return f"{count} {name}{called}{f'({extras})' * bool(extras)}".strip()


def _kind(live: LiveState, name: str) -> str | None:
    try:
        return read_lineup(live.ruleset, name)[0][0].kind
    except UsageError:
        return None


def _check_known(live: LiveState, name: str) -> None:
    try:
        read_lineup(live.ruleset, name)
    except UsageError as error:
        said = " ".join(f"{each.message} {each.hint}" for each in error.diagnostics)
        if "Did you mean" in said or not live.kinds():
            raise
        raise UsageError(
            f"{said} To make one up, give its numbers, as in `{name}({_example(live)})`,"
            f" or say `{name} like {_usual_foe(live)}`."
        ) from None


def _usual_foe(live: LiveState) -> str:
    """The last creature of the most numerous sort, since games list their heroes first."""
    words = {kind: live.ruleset.bundles[kind].label.word for kind in reversed(live.kinds())}
    commonest = Counter(words.values()).most_common(1)[0][0]
    return next(kind for kind, word in words.items() if word == commonest)


def _example(live: LiveState) -> str:
    stores = sorted(live.ruleset.stores.values(), key=lambda store: not store.is_pool)
    return next((f"{each.label.name}=5" for each in stores if not each.owner), "STAT=5")


def _new_kind(live: LiveState, name: str, like: str, extras: str) -> UsageError:
    key = as_name(name)
    if likely := next((kind for kind in live.kinds() if is_one_slip(key, kind)), None):
        return UsageError(f"There is no creature called `{name}`. Did you mean `{likely}`?")
    if not live.kinds():
        return UsageError("These rules have no creatures yet.")
    model = read_lineup(live.ruleset, f"{like or _usual_foe(live)}({extras})")[0][0]
    word = live.ruleset.bundles[model.kind].label.word
    title = title_of(key) if name.islower() else name
    head = f'{word} {key} "{title}"' + f" like {model.kind}" * bool(like)
    body = "".join(f"\n  {line}" for line in _lines(model))
    declaration = f"# Made up at the table.\n{head}{':' * bool(body)}{body}\n"
    remark = f"{title} is made up, and the campaign keeps it."
    return NewKindError(key, declaration, remark + ("" if like else _lack(live, word, model)))


def _lack(live: LiveState, word: str, member: Member) -> str:
    """A sentence, if it lacks a kind of trait that all others of its sort have."""
    bundles = live.ruleset.bundles

    def by_kind(traits: Iterable[str]) -> dict[str, str]:
        return {bundles[name].label.word: name for name in traits}

    others = [by_kind(bundles[k].has) for k in live.kinds() if bundles[k].label.word == word]
    usual = (kind for kind in others[0] if all(kind in each for each in others[1:]))
    lacking = next((kind for kind in usual if kind not in by_kind(member.traits)), None)
    if lacking is None or len(others) < 2:
        return ""
    return f" It has no {spaced(lacking)}. To mend that: give {others[0][lacking]} to NAME"


def _lines(member: Member) -> Iterator[str]:
    """Those of a trait's own values are left to the line-up."""
    bases = {key: (part, value) for key, part, value in sorted(member.values, reverse=True)}
    for key, (part, value) in sorted(bases.items()):
        if "." not in key:
            yield f"{key} = {written_value(part, value)}"
    yield from (f"has {trait}" for trait in member.traits)
