"""Imports a sheet: its rows become rules, which are checked before they are saved."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.files import SUFFIX, Rules, RuleText
from houserule.api.formatting import format_text
from houserule.api.game import Game, as_list, check, load, rules_in
from houserule.api.importing.cells import CellError, as_name, is_empty, plain_text
from houserule.api.importing.columns import Headings, Plan
from houserule.api.importing.naming import Named, Namer, followable, is_name, lending
from houserule.api.importing.sheets import Findings, Grid, find_sheet, readings, shortened
from houserule.api.importing.stat_blocks import Line, StatBlocks
from houserule.api.writing import replace_file
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.diagnostics import Diagnostic, RulesError, UsageError
from houserule.dsl.text.wording import counted, listed, quoted, singulars, suggest

_SUMS = ("total", "totals", "grand_total", "sum", "average")
# In a sheet of more columns than this, a row with just a name is a heading or a footnote.
_FEW_COLUMNS = 3
_ROWS_LISTED = 8


@frozen
class Imported:
    """`creatures` are the names that a line-up takes, and `titles` those in the sheet, in order."""

    creatures: tuple[str, ...]
    titles: tuple[str, ...]
    kind: str
    text: str
    file: str | None
    diagnostics: tuple[Diagnostic, ...]


def import_sheet(
    game: Rules,
    sheet: str | os.PathLike[str],
    *,
    kind: str | None = None,
    mods: Rules | Iterable[Rules] = (),
    output: str | os.PathLike[str] | None = None,
    tab: str | None = None,
    keep_both: bool = False,
    force: bool = False,
) -> Imported:
    """Make rules of a CSV, TSV or xlsx sheet with a creature in each row, and save to any `output`.

    Raises RulesError with every bad cell, and then saves nothing. A creature replaces the game's
    of the same name and kind, unless `keep_both`. Only `force` writes over a file that differs.
    """
    mods, path = as_list(mods), find_sheet(os.fspath(sheet))
    loaded = load(game, mods)
    kind = _kind(loaded, kind)
    file = None if output is None else _output_file(Path(output), path)
    findings = Findings(str(path))
    grid, plan = _header(readings(path, tab), Headings(rules_in(loaded), kind), findings)
    titles = dict(_titles(grid, plan, findings))
    if not titles and not findings.failed:
        findings.error(plan.header, None, "empty", "There are no creatures under this header.", "")
    _warn_of_gaps(grid, plan, list(titles), findings)
    kept = set(rules_in(loaded).bundles) if keep_both else set()
    while True:
        found = evolve(findings, found=list(findings.found))
        named, lines = _rules(loaded, kind, grid, plan, titles, kept, found)
        _stop_if_failed(found)
        text = "".join(f"{line.text}\n" if line else "\n" for line in lines)
        replaced = {each.name for each in named if each.replaces}
        if needed := replaced and lending(loaded, replaced, text):
            kept |= needed
            continue
        name = str(file or path.with_suffix(SUFFIX))
        header = _mod_header(loaded, name)
        rules = _tidied(RuleText(header + text, name))
        faults = [each for each in check(game, [*mods, rules]) if each not in loaded.warnings]
        if not (replaced and any(each.severity == "error" for each in faults)):
            break
        # The game may rest on its creatures in some other way.
        kept |= replaced
    _pass_on(faults, name, [None] * header.count("\n") + lines, found)
    _stop_if_failed(found)
    if file:
        _save(file, rules.text.encode(), force)
    creatures = tuple(each.name for each in named)
    shown = str(file) if file else None
    return Imported(creatures, tuple(titles.values()), kind, rules.text, shown, _in_order(found))


def _kind(game: Game, typed: str | None) -> str:
    ruleset = rules_in(game)
    labels = [each.label for each in ruleset.of_sort(Sort.KIND) if "creature" in each.family]
    kinds = [each.name for each in labels]
    if typed is None:
        likely = list(ruleset.imports) or [each for each in kinds if each != "creature"] or kinds
        if likely[1:]:
            raise UsageError(f"Say what the rows are, with --kind and {quoted(likely, 'or')}.")
        return likely[0]
    known = {as_name(each.title): each.name for each in labels} | {each: each for each in kinds}
    for name in (each for each in singulars(as_name(typed)) if each in known):
        return known[name]
    hint = suggest(as_name(typed), kinds, "kinds of creature")
    raise UsageError(f"{game.title} has no kind of creature called `{typed}`. {hint}")


# ---------------------------------------------------------------- Rows


def _header(grids: list[Grid], headings: Headings, findings: Findings) -> tuple[Grid, Plan]:
    """The reading of the file in which the most headings are known."""
    scored = [(*headings.header_of(each), each) for each in grids]
    known, header, grid = max(scored, key=lambda each: each[0])
    if grid.open_quote is not None:
        hint = "Close it, or save the file again from a spreadsheet program."
        findings.error(grid.open_quote, None, "syntax", "A quote is not closed.", hint)
    elif not known:
        message = "No row has headings that are known." if grid.rows else "The sheet is empty."
        findings.error(header, None, "header", message, headings.hint)
    _stop_if_failed(findings)
    if others := [g.tab for g in grids if g is not grid and g.tab and any(map(any, g.rows))]:
        message = f"Only the tab `{grid.tab}` is imported, and not {quoted(others, 'or')}."
        findings.warn(header, None, "unused-tab", message, "Choose another with --tab.")
    for index, row in enumerate(grid.rows[:header]):
        if sum(map(bool, row)) * 2 > max(4, sum(map(bool, grid.rows[header]))):
            message = f"This row is left out, since the header is row {header + 1}."
            findings.warn(index, None, "unused-row", message)
    plan = headings.plan(grid, header, findings)
    _stop_if_failed(findings)
    return grid, plan


def _titles(grid: Grid, plan: Plan, findings: Findings) -> Iterator[tuple[int, str]]:
    """Each row that is a creature, with what it is called."""
    header, used = grid.rows[plan.header], plan.used
    for index, row in enumerate(grid.rows[plan.header + 1 :], plan.header + 1):
        filled = [column for column, cell in enumerate(row) if not is_empty(cell)]
        if not filled or row == header:
            continue
        cell = row[plan.name] if plan.name < len(row) else ""
        is_note = len(filled) == 1 and (len(used) > _FEW_COLUMNS or filled[0] not in used)
        if is_note or as_name(cell) in _SUMS or not (cell or used.intersection(filled)):
            message = (
                f"This row is left out: `{shortened(row[filled[0]])}` seems to be no creature."
            )
            hint = "A creature has a name of its own, and at least one figure."
            findings.warn(index, None, "unused-row", message, hint)
            continue
        if grid.delimiter and filled[-1] >= len(header):
            message = "This row has more cells than the header, so they may have slipped."
            hint = f"Put quotes around any cell that has a `{grid.delimiter}` in it."
            findings.error(index, filled[-1], "cell", message, hint)
            continue
        try:
            if not as_name(title := plain_text(cell)):
                raise CellError("This creature has no name.", "Give it one, with a letter in it.")
            yield index, title
        except CellError as error:
            findings.error(index, plan.name, "cell", error.message, error.hint)


def _warn_of_gaps(grid: Grid, plan: Plan, rows: list[int], findings: Findings) -> None:
    for column, store in plan.stats.items():
        cells = {row: "".join(grid.rows[row][column : column + 1]) for row in rows}
        if empty := [row for row, cell in cells.items() if is_empty(cell)]:
            others = [str(row + 1) for row in empty[1:_ROWS_LISTED]]
            others += [f"{len(empty) - _ROWS_LISTED} more"] * (len(empty) > _ROWS_LISTED)
            message = f"This is empty, so the game's usual `{store.label.name}` holds."
            hint = f"So it is in {'rows' if others[1:] else 'row'} {listed(others)}." * bool(others)
            findings.warn(empty[0], column, "empty-cell", message, hint)


# ---------------------------------------------------------------- Rules


def _rules(
    game: Game,
    kind: str,
    grid: Grid,
    plan: Plan,
    titles: dict[int, str],
    kept: set[str],
    findings: Findings,
) -> tuple[list[Named], list[Line | None]]:
    """The creatures' names, and their lines with None for an empty one."""
    namer = Namer(game, kind, titles.values(), kept)
    named = {row: namer.creature(title, row) for row, title in titles.items()}
    blocks = StatBlocks(game, kind, grid, plan, namer, findings)
    lines: list[Line | None] = []
    for row, each in named.items():
        if each.remark:
            code = "replaces" if each.replaces else "renamed"
            findings.warn(row, plan.name, code, each.remark, each.hint)
        lines += [None, *blocks.block(row, each)]
    return list(named.values()), lines[1:]


def _mod_header(game: Game, file: str) -> str:
    """Rules that rest on mods say so, which also lets them replace a creature of those."""
    if not (mods := followable(game)):
        return ""
    name = as_name(Path(file).name.partition(".")[0])
    name = name if is_name(name) else "imported"
    while name in (game.name, *map(as_name, game.mods)):
        name += "_sheet"
    return f"mod {name} for {game.name}{''.join(f', follows {each}' for each in mods)}\n\n"


def _tidied(rules: RuleText) -> RuleText:
    try:
        return RuleText(format_text(rules), rules.name)
    except RulesError:
        # The check that comes next finds the same faults, and they are traced to cells there.
        return rules


def _pass_on(
    faults: list[Diagnostic], file: str, lines: list[Line | None], findings: Findings
) -> None:
    """What the checker says of a line is said of the cells that it comes from."""
    for fault in faults:
        line = lines[fault.line - 1] if fault.file == file and fault.line <= len(lines) else None
        if line is None:
            findings.found.append(fault)
            continue
        cells = listed(map(findings.named, dict.fromkeys(line.columns)))
        made = f"From {counted(len(set(line.columns)), 'cell')}, {cells}: {line.text.strip()}"
        hint = f"{made}\n{fault.hint}".strip()
        findings.add(fault.severity, line.row, line.columns[0], fault.code, fault.message, hint)


def _in_order(findings: Findings) -> tuple[Diagnostic, ...]:
    unique = dict.fromkeys(findings.found)
    return tuple(sorted(unique, key=lambda each: (each.file, each.line, each.column)))


def _stop_if_failed(findings: Findings) -> None:
    if findings.failed:
        # Nothing is replaced or renamed now, and saying so would bury the errors.
        said = (each for each in _in_order(findings) if each.code not in ("replaces", "renamed"))
        raise RulesError(said)


# ---------------------------------------------------------------- Saving


def _output_file(typed: Path, sheet: Path) -> Path:
    file = typed.expanduser()
    file = file / (sheet.stem + SUFFIX) if file.is_dir() else file
    if file.exists() and file.samefile(sheet):
        raise UsageError(f"`{file}` is the sheet itself. Give another file with -o.")
    return file


def _save(file: Path, content: bytes, force: bool) -> None:
    try:
        if file.exists() and not force and file.read_bytes() != content:
            mend = "Add --force to write over it, or give another file with -o."
            raise UsageError(f"`{file}` is there already, and is left as it is. {mend}")
        replace_file(file.resolve(), content)
    except OSError as error:
        raise UsageError(f"`{file}` cannot be written: {error.strerror}.") from None
