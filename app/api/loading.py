"""From found files to a checked ruleset, by way of the cache."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from houserule.api import cache
from houserule.api.files import Found
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.text.source import Source, Span

if TYPE_CHECKING:
    from houserule.dsl.mods.layers import Layer
    from houserule.dsl.syntax.tree import File


def ruleset_of(
    found: Sequence[Found],
    tests_from: int | None = None,
    instances: Mapping[str, Span] | None = None,
) -> Ruleset:
    """Raises RulesError if the rules are faulty. Tests are read from that layer on, if any.

    `instances` are the traits to make from parameters besides those that the rules name.
    """
    parts = [repr((each.name, [(s.path, s.text) for s in each.sources])) for each in found]
    path = cache.path_for((str(tests_from), *parts, *(instances or ())))
    if ruleset := cache.fetch(path):
        return ruleset
    ruleset = built(found, tests_from, instances)
    cache.keep(path, ruleset)
    return ruleset


def built(
    found: Sequence[Found],
    tests_from: int | None = None,
    instances: Mapping[str, Span] | None = None,
) -> Ruleset:
    """The same, without the cache."""
    # Lark and the checker take longer to import than a cached ruleset takes to load.
    from houserule.dsl.build import build

    game, *mods = (
        layer(each, tests_from is not None and i >= tests_from) for i, each in enumerate(found)
    )
    return build(game, mods, instances)


def layer(found: Found, with_tests: bool) -> Layer:
    from houserule.dsl.mods.layers import layer_of

    return layer_of(
        found.name, [parsed(each.path, each.text, with_tests) for each in found.sources]
    )


@lru_cache(maxsize=128)
def parsed(path: str, text: str, with_tests: bool = True) -> File:
    """The syntax tree of text that `decode` has cleaned."""
    from houserule.dsl.syntax.parser import parse

    keep_the_parser()
    return parse(Source(path, text), with_tests=with_tests)


def keep_the_parser() -> None:
    """Have the parser, which is slow to build, kept in the cache."""
    from houserule.dsl.syntax.lalr import cache_parser_in

    parser_file = cache.path_for(("parser",))
    cache_parser_in(str(parser_file) if parser_file else None)
