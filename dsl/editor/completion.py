"""Which words fit where a cursor stands, the likeliest first.

The grammar says which keywords can come next, and whether a name can. The patterns here say what
sort of name. They are matched against the words so far, each followed by one space.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from houserule.dsl.checker.declarations.criteria import CRITERIA
from houserule.dsl.checker.statements.verbs import PLAYS
from houserule.dsl.editor import keyword_help
from houserule.dsl.editor.cursor import Cursor
from houserule.dsl.editor.details import details
from houserule.dsl.editor.lines import GAINS, TIMINGS, text_of
from houserule.dsl.editor.local_scope import LocalScope
from houserule.dsl.editor.operands import DESCRIBING, TRAITS, operands
from houserule.dsl.editor.symbols import Index, Symbol, built_in
from houserule.dsl.syntax.lexer import Word
from houserule.dsl.text.vocabulary import FORMS, STORES

_EVENTS = ("event", "action")
_KINDS = ("trait kind", "creature kind")
_GAINABLE = ("trait", "pool", "counter", "trait kind")
_GAIN = "|".join(GAINS)
_NAMED = r'\w+ (\(\) )?(" )?'
_IN_LIST = r"(\w+ (\(\) )?(,|or) )*"
_ON = rf"(action|event) ({_NAMED})?(like \w+ (\(\) )?)?on "


def _words(words: str) -> list[str]:
    return [f'"{word}"' for word in words.split()]


# Each pattern must match the whole phrase. A sort in quotes is that very word.
_Table = Sequence[tuple[str, Sequence[str]]]
_PARTS: _Table = (
    (r"table ", ("roll",)),
    (rf"(action|event) ({_NAMED})?like ", ("action", "event")),
    (rf"{_ON}(?!.*\b(where|if|of|by) )(up to \(\) )?(\w+ )*", DESCRIBING),
    (r"(action|event) (?!.*\b(where|if) ).*(?<!of )", ()),
    (r"link [^:]*: ", _words("creature side trait action kind die dice tag text")),
    (r"(stat|counter|pool|link|roll|state|pick) (\( )?", ()),
)
_DECLARATIONS: _Table = (
    (r"", (*_KINDS, '"rule"', '"kind"', '"tactics"', '"criteria"', *_words("approve veto import"))),
    (rf"mod {_NAMED}for ", ("game",)),
    (rf"kind {_NAMED}like ", _KINDS),
    (r"tags .*for ", ('"creature"',)),
    (r"(game|mod|tags) .*", ()),
    (rf"report {_IN_LIST}", ("state", "trait")),
    (r"tell ", (*_EVENTS, "roll", '"gaining"', '"losing"')),
    (r"import ", ("creature kind",)),
    (rf"tell ({_GAIN}) ", _GAINABLE),
    (r"tell .*", ()),
    (rf"criteria ({_NAMED}like )?", _KINDS),
    (r"(approve|veto) ", ("trait", "creature")),
    *_PARTS,
)
_TRIGGER = r"(before|after|instead of|at (the )?(start|beginning|end) of) "
_MEMBERS: _Table = (
    (r"", ("stat", "pool", "counter", "roll", "trait kind")),
    (rf"{_TRIGGER}this ", ('"begins"', '"ends"')),
    (rf"{_TRIGGER}i ", ('"gain"', '"lose"', '"change"')),
    (rf"{_TRIGGER}anyone ", ('"gains"', '"loses"', '"changes"')),
    (rf"{_TRIGGER}(\w+ )+changes? ", ('"side"',)),
    (rf"{_TRIGGER}(\w+ )*({_GAIN}) {_IN_LIST}", _GAINABLE),
    (r"(before|after|instead|on) (?!.*\bif )(\w+ )*from ", (*_EVENTS, "trait", "rule")),
    (r"(before|after|instead|on) (?!.*\b(if|from) )(\w+ )*against my ", ("link", "relation")),
    (
        r"(before|after|instead|on) (?!.*\b(if|from) )(\w+ )*against ",
        ("me", *DESCRIBING, "link", "tag"),
    ),
    (r"(before|after|instead|on) (?!.*\b(if|from) )(\w+ )*against (\w+ )+", DESCRIBING),
    (r"(before|after|instead of|on) (my|any) \w+ ", (*_EVENTS, "roll")),
    (r"on ((my|any) |(?!.*\bif )(\w+ )+or )", ("roll",)),
    (r"after ((my|any) |(?!.*\bif )(\w+ )+or )", (*_EVENTS, "roll")),
    (rf"{_TRIGGER}((my|any) |(?!.*\bif )(\w+ )+or )", _EVENTS),
    (r"on (?!.*\bif )(\w+ )*", ("roll", *DESCRIBING)),
    (rf"{_TRIGGER}(?!.*\bif )(\w+ )*", (*_EVENTS, "roll", '"anyone"', *DESCRIBING)),
    (r"has ", ("trait", '"a turn"', '"a whole turn"', '"no turn"')),
    (r"has (no|whole) ", ()),
    (rf"(has|add) {_IN_LIST}", ("trait",)),
    (rf"pick [^:]*: .*of {_IN_LIST}", TRAITS),
    (r"add .*to ", ("pick",)),
    (rf"remove {_IN_LIST}", ("trait", "mark", "pick")),
    (rf"can(not)? gain {_IN_LIST}", _GAINABLE),
    (rf"can(not)? (be target of )?{_IN_LIST}", ("action", "event")),
    (r"ignore ", (*TRAITS, "tag")),
    (r"repeat ", ("action",)),
    (r"auto never ", ("action", "trait")),
    (r"auto ", ("action", "trait", '"others"', '"usual"')),
    *_PARTS,
)
_IN_CRITERIA: _Table = (
    (r"", _words(" ".join(CRITERIA))),
    (r"direction ", ('"better"', '"worse"', '"either"')),
    (r"ceiling ", (*_words("peers picks"), "trait", *_KINDS)),
    (r"cost ", ("stat", "pool", "counter")),
    (r"affects ", ('"holder"', '"anyone"')),
    (r"reserved ", (*_EVENTS, "trait")),
    (r"tiebreak ", ("state", "trait")),
    (r".*", ()),
)
_STATEMENTS: _Table = (
    (r"give ", ("trait", "mark", "local")),
    (r"give my ", ("trait",)),
    (r"add .*new ", ("creature", '"copy"')),
    (r"new ", ("creature",)),
    (r"after this ", _EVENTS),
    (r"(after|before|at .*of) (my )?next ", _words("round slot turn")),
    (r"after (\d\w* |\(\) |(my )?next \d+ )", _words("rounds slots turns")),
    (r"(i )?do ", ("action", "link", "local")),
    (r"(.* does )?change ", ('"back"',)),
    (r"(after|before|at|.*takes|(keep|drop) (highest|lowest)|double all) ", ()),
    (r"(.* does )?become ", ("creature",)),
    (r".* does ", ("action", "event", '"become"')),
    (r"cancel ", _EVENTS),
    (r"tag ", ("tag", "local")),
    (r"ignore ", (*TRAITS, "rule", "tag")),
    (r"end ", ('"this"', "trait")),
    (r"play ", _words(" ".join(PLAYS))),
    (r"answer .*to ", ("trait", "pick", "choice", '"action"', '"target"', '"targets"')),
    (r"answer (.*, )?", ('"yes"', '"no"', '"nobody"', "test creature", "trait", "action")),
    (r"(let|for|say|note|reroll|explode) ", ()),
)
_TABLES: dict[str, _Table] = {
    "declaration": _DECLARATIONS,
    "member": _MEMBERS,
    "statement": _STATEMENTS,
    "row": ((r".*", ()),),
    "value": (),
}
_USUAL_FORMS = {word: f"The usual form is `{form}`" for word, form in FORMS.items()}
# The grammar takes these after any name, and the checker only after a few.
_ONLY_AFTER = {"all": ("double",)} | dict.fromkeys(
    ("highest", "lowest"), ("keep", "drop", "reroll")
)
_LISTS = re.compile(r"(has|add|remove|report|tags|dice|answer) (?!.*\bnew )|pick [^:]*: ")


def candidates(index: Index, cursor: Cursor) -> list[Symbol]:
    """No name comes twice."""
    here = LocalScope(index, cursor)
    found: dict[str, Symbol] = {}
    for symbol in _candidates(here):
        first = found.setdefault(symbol.name, symbol)
        if first.sort == symbol.sort and here.distance(symbol) < here.distance(first):
            found[symbol.name] = symbol
    return list(found.values())


def _candidates(here: LocalScope) -> Iterable[Symbol]:
    cursor = here.cursor
    whole, bracketed = _phrases(cursor.phrase)
    if cursor.part == "lineup":
        return _in_lineup(here, whole, bracketed)
    # In a line that has gone wrong, the grammar has no more to say, but the patterns may have.
    takes_name = "NAME" in cursor.expected or not cursor.expected
    phrase = whole if bracketed is None else bracketed
    is_list = bracketed is None and _LISTS.match(phrase)
    if ", " in phrase and not is_list and (bracketed is None or phrase.startswith("roll ")):
        head, *_, detail = re.sub(r"^(change|replace) ", "", phrase).split(", ")
        found = details(here, head, detail)
        if found is not None:
            return found if not detail else [*found, *_keywords(here)]
        phrase, bracketed = detail, detail
    if bracketed is not None and _is_naming_parameters(here, whole):
        return []
    names = _names(here, phrase) if bracketed is None else operands(here, phrase)
    if bracketed is not None and _takes_a_tag(here.index, whole, bracketed):
        names = [*here.index.of("tag"), *names]
    if not phrase and bracketed is None:
        # At the start of a line its keywords are likelier than any one name.
        return [*_keywords(here), *names]
    return [*names * takes_name, *_keywords(here)]


def _is_naming_parameters(here: LocalScope, whole: str) -> bool:
    head = re.fullmatch(r'(?:change |replace )?(\w+) \w+ (" )?', whole)
    declares = head and head[1] in ("action", *STORES, *here.index.names.kinds)
    return bool(declares) and here.cursor.part in ("declaration", "member")


def _takes_a_tag(index: Index, whole: str, bracketed: str) -> bool:
    """Whether a value starts here, in the brackets of a template or of a keyed store."""
    name = ["", *whole.split()][-1]
    takes_values = index.is_template(name) or bool(index.names.stores_called(name))
    return takes_values and re.fullmatch(r"(.*, )?", bracketed) is not None


def _phrases(words: Sequence[Word]) -> tuple[str, str | None]:
    """The phrase outside all brackets, and that of the innermost one that is still open."""
    levels = [""]
    for text in map(text_of, words):
        if text == "(":
            levels.append("")
        elif text == ")" and len(levels) > 1:
            levels.pop()
            levels[-1] += "() "
        else:
            levels[-1] += "if " if text == "unless" else f"{text} "
    return levels[0], levels[-1] if len(levels) > 1 else None


def _names(here: LocalScope, phrase: str) -> list[Symbol]:
    cursor, index = here.cursor, here.index
    if cursor.part == "declaration" and (patch := re.match(r"(change|replace|remove) ", phrase)):
        verb, phrase = patch[1], phrase[patch.end() :]
        if len(words := phrase.split()) == 1 or (verb == "remove" and words[-1:] == [","]):
            return _patched(index, words[0])
        if not words and verb == "remove":
            more = (*STORES, *_EVENTS, "roll", "state", "table", "tag", "ladder", "order")
            return [*_names(here, ""), *built_in("keyword", {}, more)]
    if cursor.part == "member" and cursor.heads[-1][0].text == "import":
        return []
    in_criteria = cursor.part == "member" and cursor.heads[-1][0].text == "criteria"
    if cursor.part == "statement" and not phrase:
        return _openers(here)
    if cursor.part == "member" and _is_trigger_whole(here, phrase):
        return []
    for pattern, sorts in _IN_CRITERIA if in_criteria else _TABLES[cursor.part]:
        if re.fullmatch(pattern, phrase):
            return list(_of_sorts(here, sorts))
    if like := re.fullmatch(rf"(\w+) {_NAMED}like ", phrase):
        return index.of(index.names.root(like[1]) or like[1])
    declares = phrase.partition(" ")[0] in (*index.names.kinds, "rule", "kind", "tactics")
    if declares and cursor.part != "statement":
        return []
    taken = index.of("trait") if phrase == "take " else []
    return [*taken, *operands(here, phrase)]


def _is_trigger_whole(here: LocalScope, phrase: str) -> bool:
    words = phrase.split()
    ends = here.event and words[0] in TIMINGS and not {"if", "against", "from", "during"} & {*words}
    return bool(ends) and words[-1] not in ("or", "this")


def _patched(index: Index, word: str) -> list[Symbol]:
    if word in ("tell", "criteria"):
        return index.of(*((*_EVENTS, "roll") if word == "tell" else _KINDS))
    return [each for each in index.declared if each.word == word and each.span.text]


def _of_sorts(here: LocalScope, sorts: Sequence[str]) -> Iterator[Symbol]:
    for sort in sorts:
        if sort.startswith('"'):
            yield from built_in("keyword", keyword_help.PHRASES, [sort.strip('"')])
        elif sort in ("local", "test creature", "me"):
            yield from (each for each in here.values() if sort in (each.sort, each.name))
        else:
            yield from here.index.of(sort)


def _openers(here: LocalScope) -> list[Symbol]:
    """What a statement can start with, besides the grammar's keywords."""
    if here.timing == "tell":
        return built_in("keyword", keyword_help.VERBS, ["say"])
    on_roll: tuple[str, ...] = ("reroll", "explode", "best of", "worst of", "double all dice")
    on_roll += ("keep highest", "keep lowest", "drop lowest", "drop highest")
    unfit = ("play",) * (not here.cursor.in_test) + on_roll * (not here.on_roll)
    verbs = built_in(
        "keyword", keyword_help.VERBS, (v for v in keyword_help.VERBS if v not in unfit)
    )
    outcomes = here.outcomes(here.event) if here.on_roll else []
    rows = [each for each in outcomes if each.sort == "outcome"]
    return [*verbs, *here.values(), *here.index.of(*_EVENTS), *rows]


def _keywords(here: LocalScope) -> list[Symbol]:
    cursor = here.cursor
    words = {each for each in cursor.expected if each.islower() and each.isalpha()}
    if cursor.part == "member" and not cursor.phrase:
        word = cursor.heads[-1][0].text
        words = {"criteria": set(), "import": set(), "tactics": {"auto"}}.get(word, words)
    words -= {"i", "my"} if cursor.in_test else {"expect"}
    if not here.on_roll and not cursor.phrase:
        words.discard("needs")
    above = next(cursor.earlier(), None)
    if above is None or above.line.words[0].text not in ("if", "else"):
        words.discard("else")
    last = cursor.phrase[-1].text if cursor.phrase else ""
    words -= {word for word, leads in _ONLY_AFTER.items() if last not in leads}
    words -= {"after", "before", "at"} if cursor.in_test and not cursor.phrase else set()
    abouts = keyword_help.PHRASES | ({} if cursor.phrase else _USUAL_FORMS)
    if cursor.part == "statement" and not cursor.phrase:
        abouts["after"] = keyword_help.WAIT
    return built_in("keyword", abouts, sorted("I" if word == "i" else word for word in words))


def _in_lineup(here: LocalScope, whole: str, bracketed: str | None) -> list[Symbol]:
    index = here.index
    if bracketed is None:
        if not re.fullmatch(r"(given |.*(,|\bvs) )?([0-9]+ )?", whole):
            return built_in("keyword", {"vs": "Put between the sides."}, ["vs"])
        holder = built_in("keyword", {}, ["holder"] * (here.cursor.quoted is not None))
        return [*holder, *index.of("creature")]
    if bracketed.endswith(". "):
        return built_in("value", keyword_help.VALUES, ["max"])
    if re.fullmatch(r"(.*, )?", bracketed):
        if sum((w.text == "(") - (w.text == ")") for w in here.cursor.phrase) > 1:
            return index.of("tag")
        return index.of("trait", "stat", "pool", "counter", "mark")
    return []
