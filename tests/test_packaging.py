"""The folders are mapped into one package by hand, so a new one is easily left out."""

import re
import tomllib
from fnmatch import fnmatch

import pytest

import houserule
from support import ROOT

SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def package_of(folder):
    top, *inner = folder.relative_to(ROOT).parts
    return ".".join(["houserule", *[top] * (top != "app"), *inner])


def sources():
    for top in SETUP["package-dir"].values():
        for path in (ROOT / top).rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                yield path


def test_every_package_is_installed():
    found = {package_of(path.parent) for path in sources() if path.suffix == ".py"}
    assert found == set(SETUP["packages"])


def test_every_data_file_is_installed():
    for path in (path for path in sources() if path.suffix != ".py"):
        home = next(folder for folder in path.parents if (folder / "__init__.py").exists())
        patterns = SETUP["package-data"].get(package_of(home), [])
        inner = path.relative_to(home).as_posix()
        assert any(fnmatch(inner, each.replace("**/", "*")) for each in patterns), path


@pytest.mark.parametrize("name", houserule.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(houserule, name).__name__ == name
    page = (ROOT / "docs" / "reference" / "api.md").read_text()
    assert f"`{name}" in page
    # The classes of a campaign have no row here, since they are described with it.
    if row := re.search(rf"^\| `{name}` \|(.*)", page, re.MULTILINE):
        fields = getattr(getattr(houserule, name), "__attrs_attrs__", ())
        assert [each.name for each in fields if f"`{each.name}`" not in row[1]] == []
