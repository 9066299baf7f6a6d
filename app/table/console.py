"""The loop of the console, for a person at a terminal and for a script alike."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable
from threading import Timer

from houserule.api.campaign import Campaign, Reply, file_of, history_of, live_state_of
from houserule.api.campaign_log import account, this_evening
from houserule.api.game import full_title
from houserule.api.host_commands import host_command_in, lines_to_undo, log_asked_for, path_in
from houserule.api.save_file import NotSavedError
from houserule.api.writing import write_new
from houserule.dsl.text.decode import encoding_of
from houserule.dsl.text.diagnostics import HouseruleError, RulesError, UsageError
from houserule.interpreter.campaign import guidance
from houserule.interpreter.campaign.commands import COMMANDS, command_in
from houserule.interpreter.campaign.details import details_of
from houserule.interpreter.campaign.dice import about_dice
from houserule.interpreter.campaign.enemies import assumed
from houserule.interpreter.campaign.options import about_question
from houserule.interpreter.campaign.orders import afterwards
from houserule.interpreter.campaign.saved import DiceState
from houserule.interpreter.campaign.words import Words, tidied
from houserule.interpreter.runtime.ports import Question
from houserule.table.screens import Screens

_NOTICE_DELAY = 1.5
_SNIFFED = 4096


class _Quit(Exception):
    pass


def is_at_a_keyboard() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


class Console:
    def __init__(self, campaign: Campaign, screens: Screens) -> None:
        self._campaign, self._screens, self._out = campaign, screens, screens.out
        self._is_person = is_at_a_keyboard()
        self._was_warned = False
        self._asked: Question | None = None
        self._own: dict[str, Callable[[Words], Reply | None]] = {
            "odds": self._odds,
            "hint": self._hint,
            "log": self._log,
            "with": lambda words: self._with_wait_notice(
                campaign.add_mod, path_in(words, "with FILE")
            ),
            "without": lambda words: campaign.remove_mod(path_in(words, "without MOD")),
            "reload": self._reload,
            "status": self._status,
            "show": self._show,
            "undo": self._undo,
            "save": self._save,
            "help": self._help,
            "quit": self._quit,
        }

    def run(self) -> int:
        """Returns the exit status."""
        self._greet()
        return self._run_interactive() if self._is_person else self._follow_script()

    def _greet(self) -> None:
        campaign, game, file = self._campaign, self._campaign.game, file_of(self._campaign)
        self._out.diagnostics(game.warnings)
        kept = f"saved in {file}" if file else "not saved until you type: save FILE"
        self._out.line((full_title(game), "bold"), (f"  (seed {campaign.seed}, {kept})", "dim"))
        if campaign.status().characters:
            self._status(Words(""))
        elif self._is_person and not campaign.question:
            self._out.paragraph(live_state_of(campaign).how_to_start())
        if self._is_person:
            self._out.paragraph("`help` lists what can be said, and Tab completes.", 0, "dim")
        if self._is_person and not live_state_of(campaign).is_guided:
            self._out.paragraph("For fuller prompts and open targets, type: guided on", 0, "dim")
        self._tell(campaign.recap())
        sys.stdout.flush()

    def _run_interactive(self) -> int:
        from houserule.table.keyboard import Keyboard

        keyboard = Keyboard(self._campaign, history_of(self._campaign))
        while True:
            try:
                line = keyboard.read()
            except KeyboardInterrupt:
                self._out.paragraph("To leave, type `quit`.", 0, "dim")
                continue
            except EOFError:
                line = "/quit"
            try:
                self._handle(line)
            except _Quit:
                return 0
            except HouseruleError as error:
                self._screens.failure(error)
            except KeyboardInterrupt:
                self._out.paragraph("Stopped. `status` shows how things stand.", 0, "yellow")

    def _follow_script(self) -> int:
        """A faulty line is reported and skipped. Only a save that fails stops the script."""
        status = 0
        for number, line in enumerate(_script(), 1):
            try:
                said = tidied(line)
                if said and not said.startswith("#"):
                    self._out.line(f"> {said}")
                    self._handle(said)
            except _Quit:
                break
            except HouseruleError as error:
                sys.stdout.flush()
                self._screens.failure(error, f"line {number}: ")
                status = status or (2 if isinstance(error, UsageError) else 1)
                if isinstance(error, NotSavedError):
                    break
            sys.stdout.flush()
        return status

    def _handle(self, line: str) -> None:
        campaign, said = self._campaign, tidied(line)
        if said == "?" and campaign.question:
            self._explain(campaign.question)
            return
        name, words = host_command_in(live_state_of(campaign), said, campaign.question)
        if name in self._own:
            reply = self._own[name](words)
        else:
            reply = self._with_wait_notice(campaign.send, said)
        if reply and name in ("with", "reload"):
            self._out.diagnostics(campaign.game.warnings)
        if name != "help" or words:
            self._tell(reply or Reply((), campaign.question))

    def _with_wait_notice(self, work: Callable[[str], Reply], text: str) -> Reply:
        """Judging homebrew can take some seconds, and a person should know that it is going on."""
        notice = Timer(_NOTICE_DELAY, self._out.paragraph, ("Working it out...", 2, "dim"))
        if self._is_person:
            notice.start()
        try:
            return work(text)
        finally:
            notice.cancel()

    def _tell(self, reply: Reply) -> None:
        self._screens.events(reply.events)
        question, before, self._asked = reply.question, self._asked, reply.question
        if not question:
            return
        live, is_again = live_state_of(self._campaign), question == before
        # A bare range of numbers does not say what it counts.
        about = about_question(live, question) if question.numbers and not is_again else ""
        self._screens.question(question, about, is_brief=is_again or question.name == "action")
        if guidance.takes_homebrew(live, question):
            self._out.paragraph("For a new one, answer with its file: mine.rules", 2, "dim")
        if later := afterwards(live, question):
            self._out.paragraph(f"To {later[0]} afterwards, add: then {later[0]}", 2, "dim")

    def _explain(self, question: Question) -> None:
        self._screens.question(question, about_question(live_state_of(self._campaign), question))

    # ------------------------------------------------------------ The console's own commands

    def _status(self, words: Words) -> None:
        campaign, live = self._campaign, live_state_of(self._campaign)
        status = campaign.status()
        if words:
            rows = live.several(words, "status [NAME]")
            words.finish("status [NAME]")
            for row in rows:
                self._screens.character(details_of(live, row), status)
            return
        is_usual = (live.dice.typed, live.dice.given) == (DiceState().typed, ())
        asked = campaign.question.who if campaign.question else ""
        loot = ", ".join(live.pack(live.program.game).in_words())
        remarks = f"Loot: {loot}." * bool(loot), about_dice(live) * (not is_usual)
        self._screens.status(status, asked, *remarks)

    def _odds(self, words: Words) -> None:
        with self._out.progress("Working out the odds") as progress:
            found = self._campaign.odds(words.rest, progress=progress)
        lead = "Odds for" if found.lineup.startswith("the") else "Odds"
        self._out.paragraph(f"{lead} {found.lineup}", 0, "bold")
        self._out.odds(found)
        self._out.paragraph(assumed(live_state_of(self._campaign).style), 2)

    def _hint(self, words: Words) -> None:
        words.finish("hint")
        with self._out.progress("Weighing each answer") as progress:
            hints = self._campaign.hint(progress=progress)
        self._out.paragraph("The chance to win after each answer", 0, "bold")
        self._screens.rows((hint.answer, hint.in_words()) for hint in hints)
        self._out.paragraph(assumed(live_state_of(self._campaign).style), 2)

    def _log(self, words: Words) -> None:
        is_whole, name = log_asked_for(words)
        log = self._campaign.log()
        if not name or name.isdecimal():
            self._screens.log(log[-int(name) :] if name else log if is_whole else this_evening(log))
            return
        name, text = account(self._campaign, name, is_whole=is_whole)
        write_new(os.path.expanduser(name), text, "Give a new name.")
        self._out.paragraph(f"The account is in {name}.", 2)

    def _show(self, words: Words) -> None:
        self._out.rules(self._campaign.game, words.rest)

    def _help(self, words: Words) -> None:
        name, _ = command_in(live_state_of(self._campaign), f"/{words.rest}", None)
        if name:
            self._screens.rows([(COMMANDS[name].form, COMMANDS[name].about)], 0)
            if name in guidance.MORE:
                self._out.paragraph(guidance.MORE[name], 2)
        elif words:
            self._out.rules(self._campaign.game, words.rest)
        else:
            self._screens.help(guidance.help_sections(live_state_of(self._campaign)))
            if self._campaign.question:
                self._explain(self._campaign.question)

    def _reload(self, words: Words) -> Reply:
        words.skip("rules")
        words.finish("reload")
        return self._campaign.reload()

    def _undo(self, words: Words) -> Reply:
        for _ in range(lines_to_undo(words) - 1):
            self._screens.events(self._campaign.undo().events[:1])
        return self._campaign.undo()

    def _save(self, words: Words) -> None:
        if words or file_of(self._campaign) is None:
            self._campaign.save_as(path_in(words, "save FILE"))
        self._out.paragraph(f"Every line is saved in {file_of(self._campaign)} at once.", 2)

    def _quit(self, words: Words) -> None:
        words.finish("quit")
        is_unsaved = file_of(self._campaign) is None and self._campaign.status().characters
        if is_unsaved and self._is_person and not self._was_warned:
            self._was_warned = True
            raise UsageError("This campaign is not saved. Type `save FILE` first, or `quit` again.")
        raise _Quit


def _script() -> Iterable[str]:
    """Standard input, however it was saved. A program may be waiting on the reply to each line."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        buffer = sys.stdin.buffer
        start = buffer.peek(_SNIFFED)[:_SNIFFED] if isinstance(buffer, io.BufferedReader) else b""
        try:
            encoding = encoding_of("The script", start)
        except RulesError as error:
            raise UsageError(f"{error.diagnostics[0].message} Save the script as text.") from None
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        sys.stdin.reconfigure(encoding=encoding, errors=errors, newline=None)
    return sys.stdin or ()
