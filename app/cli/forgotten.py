"""Points to the file that has a name which a line-up uses, when `--with` was left out."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from attrs import evolve

from houserule.api.editing.quick_fixes import marked
from houserule.api.files import is_rules_file, read_file
from houserule.api.shell import as_typed
from houserule.dsl.editor.outline import header_of, vocabulary_of
from houserule.dsl.model.lineup import as_name
from houserule.dsl.text.diagnostics import Diagnostic, HouseruleError
from houserule.dsl.text.wording import singulars


def with_file_named(fault: Diagnostic, arguments: list[str]) -> Diagnostic:
    """Only the current folder is looked in, and only at homebrew that the command does not name."""
    names = set(singulars(as_name(marked(fault))))
    given = {Path(each.removeprefix("--with=")).name.partition(".")[0] for each in arguments}
    for path in filter(is_rules_file, sorted(Path().glob("*"))):
        with suppress(HouseruleError):
            source = read_file(path)
            header = header_of(source)
            is_homebrew = header is None or header.game is not None
            is_given = path.name.partition(".")[0] in given
            if is_homebrew and not is_given and names & vocabulary_of(source).declared:
                hint = f"It is in {path}. Add to the command: {as_typed('--with', str(path))}"
                return evolve(fault, hint=hint)
    return fault
