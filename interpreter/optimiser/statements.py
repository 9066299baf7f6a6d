"""Goes through a function from the top, carrying what is known, and drops what that settles."""

from __future__ import annotations

import ast

from houserule.interpreter.optimiser import trees
from houserule.interpreter.optimiser.effects import Change, Effects
from houserule.interpreter.optimiser.expressions import Folder, Value
from houserule.interpreter.optimiser.facts import Fact, Facts, after, either
from houserule.interpreter.optimiser.trees import at, column_of, is_variable, name_of

_LEAVING = (ast.Break, ast.Continue, ast.Raise, ast.Return)


def simplify(function: ast.FunctionDef, effects: Effects, folder: Folder) -> None:
    _Pass(effects, folder).block(function.body, {})
    read = {
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    function.body = _tidied(function.body, read) or [at(function, ast.Pass())]


class _Pass:
    def __init__(self, effects: Effects, folder: Folder) -> None:
        self._effects, self._folder = effects, folder

    def block(self, block: list[ast.stmt], facts: Facts | None) -> Facts | None:
        """Rewrites the block in place. Returns what is known after it."""
        kept: list[ast.stmt] = []
        for statement in block:
            if facts is None:
                break
            if isinstance(statement, ast.If):
                facts = self._if(statement, facts, kept)
            else:
                facts = self._statement(statement, facts)
                kept.append(statement)
        block[:] = kept
        return facts

    def _if(self, statement: ast.If, facts: Facts, kept: list[ast.stmt]) -> Facts | None:
        folder = self._folder
        test = statement.test = folder.test(statement.test, facts)
        if isinstance(test, ast.Constant):
            taken = statement.body if test.value else statement.orelse
            onward = self.block(taken, facts)
            kept += taken
            return onward
        kept.append(statement)
        return either(
            self.block(statement.body, folder.assuming(test, True, facts)),
            self.block(statement.orelse, folder.assuming(test, False, facts)),
        )

    def _statement(self, statement: ast.stmt, facts: Facts) -> Facts | None:
        value = None
        if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Return):
            if statement.value:
                value = self._folder.value(statement.value, facts)
                statement.value = value.node
        elif isinstance(statement, ast.For):
            statement.iter = self._folder.value(statement.iter, facts).node
        if isinstance(statement, _LEAVING):
            return None
        # Inside a loop or a `try`, only what none of it changes can be relied on.
        onward = after(facts, self._effects.of([statement]))
        for block in trees.blocks(statement):
            self.block(block, onward)
        if isinstance(statement, ast.Assign) and value:
            self._assigned(statement.targets[0], value, facts, onward)
        elif isinstance(statement, ast.For) and statement.orelse:
            _found_by(statement, onward)
        return onward

    def _assigned(self, target: ast.expr, value: Value, before: Facts, onward: Facts) -> None:
        if isinstance(target, ast.Subscript) and column_of(target) is not None:
            target.value = self._folder.value(target.value, before).node
        name = name_of(target)
        if is_variable(name):
            other = name_of(value.node)
            same_as = other if is_variable(other) and other != name else ""
            reads = frozenset((name, same_as or name))
            onward[name] = Fact(reads, value.low, value.high, same_as=same_as)
        elif isinstance(target, ast.Subscript):
            cell = self._folder.value(target, onward)
            if cell.reads:
                onward[cell.key] = Fact(cell.reads, value.low, value.high)


def _found_by(search: ast.For, onward: Facts) -> None:
    """Whoever a search stops at has passed its test."""
    match search:
        case ast.For(target=ast.Name(id=name), body=[ast.If(test=test, body=[ast.Break()])]):
            nodes = list(ast.walk(test))
            reads: set[Change] = {name, *map(name_of, nodes)}
            reads.update(column for column in map(column_of, nodes) if column is not None)
            onward[name] = Fact(frozenset(reads), if_somebody=test)


def _tidied(block: list[ast.stmt], read: set[str]) -> list[ast.stmt]:
    """Without variables that nobody reads any more, and the branches and loops left empty."""
    kept: list[ast.stmt] = []
    for statement in block:
        for inner in trees.blocks(statement):
            inner[:] = _tidied(inner, read)
        match statement:
            case ast.Pass() | ast.If(body=[], orelse=[]):
                continue
            case ast.Assign([ast.Name(id=name)], ast.Name() | ast.Constant()) if name not in read:
                continue
            case ast.Try():
                for inner in (statement.body, *(each.body for each in statement.handlers)):
                    inner[:] = inner or [at(statement, ast.Pass())]
                if not statement.handlers and not statement.finalbody:
                    statement.finalbody = [at(statement, ast.Pass())]
            case ast.If(body=[]) | ast.For(body=[]) | ast.While(body=[]):
                statement.body = [at(statement, ast.Pass())]
        kept.append(statement)
    return kept
