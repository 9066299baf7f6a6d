"""Runs the command that was asked for, and turns its errors into messages and an exit status."""

from __future__ import annotations

import keyword
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from houserule.cli import COMMANDS, output
from houserule.cli.wildcards import expanded
from houserule.dsl.text.diagnostics import HouseruleError, UsageError


def _application(arguments: list[str]) -> typer.Typer:
    """Only the command that was asked for is loaded, unless the list of them is wanted."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_about)
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        home = name + "_" * keyword.iskeyword(name)
        command = getattr(import_module(f"{__package__}.{home}"), home)
        # Without a summary of its own, the list cuts each one off at the end of its line.
        app.command(name, short_help=command.__doc__)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"houserule {version('houserule')}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Write, change and check the rules of a tabletop game."""


def _with_hints(error: HouseruleError, arguments: list[str]) -> HouseruleError:
    match error.diagnostics:
        case (fault,) if fault.file == "line-up" and fault.message.startswith("There is no "):
            from houserule.cli.forgotten import with_file_named

            return UsageError([with_file_named(fault, arguments)])
    return error


def run(arguments: list[str]) -> None:
    output.prepare()
    try:
        try:
            _application(arguments)(list(expanded(arguments)), prog_name="houserule")
        finally:
            sys.stdout.flush()
    except HouseruleError as error:
        output.failure(_with_hints(error, arguments), as_json="--json" in arguments)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except BrokenPipeError:
        output.stop_writing()
        sys.exit(0)
    except Exception as error:
        if os.environ.get("HOUSERULE_DEBUG"):
            raise
        output.crash(error)
        sys.exit(1)
