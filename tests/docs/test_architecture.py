"""architecture.md follows one rule through the compiler, in fences that open with `text STAGE`.

Each must be a part of what that stage gives, but for white space and the numbers of locals. `...`
stands for anything. Of the WebAssembly, only the instructions and their order are compared.
"""

import re
from enum import Enum
from functools import partial

import attrs
import pytest
from docs.test_examples import fences

import houserule
from houserule.api.game import rules_in
from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.syntax.parser import parse
from houserule.dsl.text.source import Source
from houserule.interpreter import state
from houserule.interpreter.backends.wasm.memory_map import MemoryMap
from houserule.interpreter.backends.wasm.printer import Printer
from houserule.interpreter.ir.printer import show
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.compiler import specialised
from houserule.interpreter.runtime.rows import Rows
from houserule.interpreter.runtime.setup import scene_of
from support import ROOT, text

PAGE = (ROOT / "docs" / "internals" / "architecture.md").read_text(encoding="utf-8")
EXCERPTS = {each.words[0]: each for each in fences(PAGE) if each.kind == "text" and each.words}
STAGES = ("tree", "model", "lowered", "specialised", "python", "wasm")


def brief(node):
    """A tree without its spans, its empty fields and the names of the others."""
    if isinstance(node, Enum):
        return node.name
    if isinstance(node, tuple | list):
        return ", ".join(map(brief, node))
    if not attrs.has(type(node)):
        return str(node)
    values = (getattr(node, each.name) for each in attrs.fields(type(node)) if each.name != "span")
    return f"{type(node).__name__}({brief([each for each in values if each not in (None, '')])})"


@pytest.fixture(scope="module")
def outputs():
    (rules,) = (each.body for each in fences(PAGE) if each.kind == "rules")
    ruleset = rules_in(houserule.load(text(rules)))
    code = specialised(ruleset, scene_of(ruleset, read_lineup(ruleset, "ogre vs ogre")))
    memory = MemoryMap(code.layout, partial(state.is_table, ruleset), code.table_room)
    advance = code.function(entries.advance)
    return {
        "tree": brief(parse(Source("brawl.rules", rules)).declarations[-1].body),
        "model": brief(ruleset.events["punch"].body),
        "lowered": show([entries.lower(code.unit, entries.advance)]),
        "specialised": show([advance]),
        "python": code.sampling.source,
        "wasm": Printer(memory, Rows(code).row_for).function(advance),
    }


def is_part(excerpt, output, stage):
    def plain(words):
        return re.sub(r"\s", "", re.sub(r"\bv\d+\b", "v", words))

    parts = re.findall(r"\(([\w.]+)", excerpt) if stage == "wasm" else excerpt.split("...")
    rest = plain(output)
    for part in filter(None, map(plain, parts)):
        _, found, rest = rest.partition(part)
        if not found:
            return False
    return True


@pytest.mark.parametrize("stage", STAGES)
def test_the_rule_is_shown_as_it_is_compiled(stage, outputs):
    fence = EXCERPTS[stage]
    if not is_part(fence.body, outputs[stage], stage):
        pytest.fail(
            f"{outputs[stage]}\n\nThat is what this stage gives now. To refresh the page, "
            f"copy the lines for `punch` into the fence at architecture.md:{fence.line}, "
            "with `...` for what you leave out, and check the words around it.",
            pytrace=False,
        )


def test_a_stale_excerpt_is_caught():
    assert is_part("a(v1)\n...\n  c", "a(v7) b c", "python")
    assert not is_part("a(v1)\nc", "a(v1) b c", "python")
    assert not is_part("c ... a", "a b c", "python")
    assert is_part("(i64.store (i64.const 1))", "(i64.store (block (i64.const 2)))", "wasm")
    assert not is_part("(i32.store (i64.const 1))", "(i64.store (i64.const 1))", "wasm")


def test_every_path_on_the_page_exists():
    """A path may be given from any folder down."""
    folders = ("app", "dsl", "grammar", "interpreter", "rulesets", "tests")
    paths = [path.as_posix() for folder in folders for path in (ROOT / folder).rglob("*")]
    paths += (f"{ROOT.as_posix()}/{name}" for name in folders)
    named = re.findall(r"`(\w[\w/]*(?:\.py|\.lark|/\w*))`", PAGE)
    assert named
    assert [n for n in named if not any(p.endswith(f"/{n.rstrip('/')}") for p in paths)] == []
