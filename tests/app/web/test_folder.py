import pytest

from houserule import UsageError
from houserule.web.folder import MOST_BYTES, Folder


@pytest.fixture
def home(tmp_path):
    root = tmp_path / "home"
    root.mkdir()
    (tmp_path / "outside.rules").write_text("outside")
    (root / "diary.txt").write_text("private")
    (root / "out.rules").symlink_to(tmp_path / "outside.rules")
    (root / "dangling.rules").symlink_to(tmp_path / "new.rules")
    (root / "diary.rules").symlink_to(root / "diary.txt")
    (root / "up").symlink_to(tmp_path)
    (root / "folder.rules").mkdir()
    return Folder.at(str(root))


@pytest.mark.parametrize(
    "name",
    [
        *("../outside.rules", "a/../../new.rules", "{outer}/outside.rules", "..\\outside.rules"),
        *("out.rules", "dangling.rules", "up/outside.rules", "diary.rules", "diary.txt"),
        *(".rules", ".git/a.rules", "a\0.rules", "folder.rules", "x" * 300 + ".rules"),
    ],
    ids=lambda name: repr(name[:24]),
)
def test_only_rules_inside_the_folder_are_touched(home, name):
    outer = home.root.parent
    name = name.format(outer=outer)
    with pytest.raises(UsageError):
        home.read(name)
    for over in (None, "outside", "private"):
        with pytest.raises(UsageError):
            home.save(name, "mine", over)
    assert home.listing() == {}
    assert sorted(path.name for path in outer.iterdir()) == ["home", "outside.rules"]
    assert (outer / "outside.rules").read_text() == "outside"
    assert (home.root / "diary.txt").read_text() == "private"


def test_saving_never_writes_over_unseen_text(home):
    home.save("mods/a.rules", "one", None)
    home.save("mods/a.rules", "two", "one")
    for over in (None, "one"):
        with pytest.raises(UsageError, match=r"mods/a\.rules"):
            home.save("mods/a.rules", "three", over)
    assert home.read("mods/a.rules") == "two"
    assert list(home.listing()) == ["mods/a.rules"]
    assert [path.name for path in (home.root / "mods").iterdir()] == ["a.rules"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_from_other_editors_open_and_save(home, encoding):
    (home.root / "a.rules").write_bytes("# caf\xe9\r\n".encode(encoding))
    assert home.read("a.rules") == "# caf\xe9\n"
    home.save("a.rules", "# th\xe9\xa0\n", "# caf\xe9\n")
    assert home.read("a.rules") == "# th\xe9\xa0\n"
    assert encoding == "utf-16" or (home.root / "a.rules").read_bytes().endswith(b"\r\n")


@pytest.mark.parametrize(
    ("data", "said"), [(b"%PDF-1.4", "a PDF"), (b"#" * (MOST_BYTES + 1), "too long")], ids=len
)
def test_what_cannot_be_edited_is_refused(home, data, said):
    (home.root / "a.rules").write_bytes(data)
    with pytest.raises(UsageError, match=said):
        home.read("a.rules")


def test_renaming_and_deleting_never_lose_unseen_text(home):
    home.save("a.rules", "one", None)
    home.save("b.rules", "two", None)
    for to in ("b.rules", "dangling.rules", "../c.rules"):
        with pytest.raises(UsageError):
            home.rename("a.rules", to)
    home.rename("a.rules", "mods/c.rules")
    with pytest.raises(UsageError, match="changed elsewhere"):
        home.delete("b.rules", "what it was")
    assert {name: home.read(name) for name in home.listing()} == {
        "b.rules": "two",
        "mods/c.rules": "one",
    }
    home.delete("b.rules", "two")
    assert list(home.listing()) == ["mods/c.rules"]
