import json
import subprocess
import sys
from pathlib import Path

import pytest

import houserule
from houserule.api.showing import describe
from needs import needs
from support import run

needs("pygls")

from lsprotocol import types  # noqa: E402
from pygls.uris import to_fs_path  # noqa: E402

DRAGON = "\U0001f409"
QUILLS = """\
# Whoever strikes you is pricked.
ability quills:
  after hit against me if melee: wound actor by 1
"""
# Before `wond`: a character of two UTF-16 units, and two that the reader makes into one.
AWKWARD = f'\ufeffability a:\r\n\tafter my hit if "{DRAGON}e\u0301" is "": wond target by 1\r\n'
WOND = (1, 31, 35)


@pytest.fixture
def uri(tmp_path):
    return (tmp_path / "my homebrew.rules").as_uri()


def where(found):
    assert found.range.start.line == found.range.end.line
    return found.range.start.line, found.range.start.character, found.range.end.character


def test_an_error_comes_as_it_is_typed_and_goes_when_it_is_mended(editor, uri):
    assert editor.type(uri, QUILLS) == []
    [error] = editor.type(uri, QUILLS.replace("melee", "mele"))
    assert (where(error), error.code) == ((2, 26, 30), "unknown-name")
    assert error.severity == types.DiagnosticSeverity.Error
    assert "Did you mean `melee`?" in error.message
    assert editor.type(uri, QUILLS) == []


def test_a_warning_is_not_an_error(editor, uri):
    [warning] = editor.type(uri, "ability a:\n  after hit: wound actor by 1\n")
    assert warning.severity == types.DiagnosticSeverity.Warning


def test_closing_a_file_takes_its_errors_away(editor, uri):
    assert editor.type(uri, "ability")
    editor.close(uri)
    assert editor.next_diagnostics(uri) == []


def test_a_text_that_was_never_saved_is_checked(editor):
    [error] = editor.type("untitled:Untitled-1", QUILLS.replace("wound", "wond"))
    assert "Did you mean `wound`?" in error.message


def test_a_misspelling_has_a_quick_fix(editor, uri):
    [error] = editor.type(uri, AWKWARD)
    context = types.CodeActionContext([error])
    params = types.CodeActionParams(editor.document(uri), error.range, context)
    [action] = editor.ask("textDocument/codeAction", params)
    [edit] = action.edit.changes[uri]
    assert (where(edit), edit.new_text) == (WOND, "wound")


def test_completion_replaces_the_word_in_hand_on_a_broken_line(editor, uri):
    editor.type(uri, "ability a:\n  on my dam\n  ) nonsense")
    items = {item.label: item for item in editor.at("completion", uri, 1, 10)}
    assert {"damage", "to_hit"} <= set(items) and "attack" not in items
    assert where(items["damage"].text_edit) == (1, 8, 11)
    assert items["damage"].documentation == "What a hit deals, before armor."


def test_a_space_opens_the_list_only_where_the_line_cannot_end(editor, uri):
    editor.type(uri, "ability a:\n  after my \n  armor +1 \n  ")
    kind = types.CompletionTriggerKind.TriggerCharacter
    context = types.CompletionContext(kind, " ")
    assert editor.at("completion", uri, 1, 11, context=context)
    assert not editor.at("completion", uri, 2, 11, context=context)
    assert not editor.at("completion", uri, 3, 2, context=context)


def test_hover_reads_a_rule_and_a_name_in_plain_english(editor, uri):
    editor.type(uri, QUILLS)
    assert "wound that creature by 1" in editor.at("hover", uri, 2, 3).contents.value
    hover = editor.at("hover", uri, 2, 9)
    assert where(hover) == (2, 8, 11)
    [hit] = describe(houserule.load("hitdie"), "hit")
    assert hit.entry.about in filter(None, hover.contents.value.split("\n"))
    assert editor.at("hover", uri, 0, 5) is None


def test_definition_leads_into_a_shipped_game_and_on_from_there(editor, uri):
    editor.type(uri, QUILLS)
    found = editor.at("definition", uri, 2, 35)
    text = Path(to_fs_path(found.uri)).read_text(encoding="utf-8")
    line, start, end = where(found)
    assert text.splitlines()[line][:end] == "event wound" and start == len("event ")
    assert editor.type(found.uri, text) == []
    further = editor.at("definition", found.uri, line + 1, text.splitlines()[line + 1].index("hp"))
    assert further.uri.endswith("hitdie/core.rules")


def formatting(editor, uri):
    options = types.FormattingOptions(tab_size=8, insert_spaces=False)
    params = types.DocumentFormattingParams(editor.document(uri), options)
    return list(editor.ask("textDocument/formatting", params))


def test_formatting_keeps_line_ends_and_leaves_what_it_cannot_read(editor, uri):
    editor.type(uri, f"ability a :\r\n\tarmor+1 # {DRAGON}")
    [edit] = formatting(editor, uri)
    assert edit.new_text.startswith("ability a:\r\n  armor +1") and edit.new_text.endswith("\r\n")
    assert edit.range == types.Range(types.Position(0, 0), types.Position(1, 13))
    for text in (QUILLS, "ability a :\n  after my (", "ability a : # \x01\n  armor +1"):
        editor.type(uri, text)
        assert formatting(editor, uri) == []


def tokens(editor, uri):
    params = types.SemanticTokensParams(editor.document(uri))
    data = editor.ask("textDocument/semanticTokens/full", params).data
    names = editor.capabilities.semantic_tokens_provider.legend.token_types
    line = start = 0
    for down, right, length, sort, _ in zip(*[iter(data)] * 5, strict=True):
        line, start = line + down, right + (0 if down else start)
        yield (line, start, start + length), names[sort]


def test_the_outline_nests_what_is_declared(editor, uri):
    editor.type(uri, 'monster imp:\n  ability sly:\n    counter guile: 0\ntest "sly":\n  given (')
    params = types.DocumentSymbolParams(editor.document(uri))
    imp, test = editor.ask("textDocument/documentSymbol", params)
    assert (imp.name, imp.range.end.line, test.name) == ("imp", 2, "sly")
    assert imp.children[0].children[0].name == "guile"


def test_the_outline_is_flat_for_an_editor_that_cannot_nest_it(start_editor, tmp_path, uri):
    editor = start_editor(tmp_path, nests=False)
    editor.type(uri, "monster imp:\n  ability sly:\n    counter guile: 0\n")
    found = editor.ask(
        "textDocument/documentSymbol", types.DocumentSymbolParams(editor.document(uri))
    )
    assert [(each.name, each.container_name, each.location.range.start.line) for each in found] == [
        ("imp", None, 0),
        ("sly", "imp", 1),
        ("guile", "sly", 2),
    ]
    assert found[0].location.uri == uri


@pytest.mark.parametrize(("requests", "status"), [(["shutdown"], 0), ([], 1)])
def test_the_status_at_exit_says_whether_it_was_shut_down_first(requests, status):
    messages = [{"id": 0, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [*({"id": 1, "method": each} for each in requests), {"method": "exit"}]
    bodies = (json.dumps({"jsonrpc": "2.0", **each}) for each in messages)
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    command = sys.executable, "-m", "houserule", "lsp"
    ran = subprocess.run(command, input=sent, capture_output=True, timeout=60)
    assert (ran.returncode, ran.stderr) == (status, b"")
    assert ran.stdout.count(b"Content-Length") == 1 + len(requests)


def test_every_feature_counts_columns_in_utf_16(editor, uri):
    [error] = editor.type(uri, AWKWARD)
    assert where(error) == WOND
    assert {((0, 1, 8), "type"), ((1, 17, 23), "string"), (WOND, "function")} <= {
        *tokens(editor, uri)
    }
    assert where(editor.at("completion", uri, 1, 33)[0].text_edit) == WOND
    assert where(editor.at("hover", uri, 1, 36)) == (1, 36, 42)
    editor.type(
        uri,
        f'tags fire\nroll luck "{DRAGON}": d6, odds = 1\nevent e: let x = (roll luck, odds = 2)',
    )
    assert where(editor.at("definition", uri, 2, 30)) == (1, 20, 24)


def test_an_unsaved_edit_to_one_file_of_a_game_shows_in_the_others(editor, tmp_path):
    core = "game duo\npool wind: 2\nstate standing if it.wind > 0\n"
    (tmp_path / "core.rules").write_text(core)
    (tmp_path / "more.rules").write_text("creature sailor:\n  wind 3\n")
    uri, other = ((tmp_path / name).as_uri() for name in ("core.rules", "more.rules"))
    assert editor.type(uri, core.replace("wind", "breath")) == []
    [error] = editor.next_diagnostics(other)
    assert where(error) == (1, 2, 6)
    editor.type(uri, core)
    assert editor.next_diagnostics(other) == []


def test_what_the_command_and_the_editor_ask_for_is_heeded(start_editor, tmp_path, uri):
    """One test, since a server of its own is slow to start."""
    wishes = {"options": {"with": ["skirmsh"]}, "encoding": "utf-8", "markup": "plaintext"}
    editor = start_editor(tmp_path, "--stdio", "--game", "chits", **wishes)

    def configured(**settings):
        params = types.DidChangeConfigurationParams({"houserule": settings})
        editor.tell("workspace/didChangeConfiguration", params)
        return editor.next_diagnostics(uri)

    # The mod came with the first message, and its game from the command.
    [warning] = editor.type(uri, QUILLS)
    assert "Did you mean `skirmish`?" in warning.message
    [warning] = configured(game="hitdei")
    assert "Did you mean `hitdie`?" in warning.message
    assert configured(game="chits", **{"with": []}) != []

    text = f'monster m "{DRAGON}" like orc:\n  has adder_fang\n'
    assert (0, 22, 25) in map(where, editor.type(uri, text))
    assert configured(game="hitdie", **{"with": ["cookbook"]}) == []

    editor.type(uri, "ability a_b:\n  armor +1")
    assert editor.at("hover", uri, 0, 9).contents.value.startswith("A B (ability a_b)")


def test_a_missing_extra_gets_the_command_that_installs_it(monkeypatch):
    monkeypatch.setattr("houserule.cli.extras.find_spec", lambda name: None)
    ran = run("lsp")
    assert ran.status == 2 and "[lsp]" in ran.err
