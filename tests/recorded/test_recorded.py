"""Seeded stories, samples, campaigns and exact odds are what release 1.0 gave, on each back end."""

import pytest
from recorded import recording

from backends import BACKENDS, only_on
from support import part_of


def recorded(kind):
    return pytest.mark.parametrize(
        "case", part_of(recording.cases(kind), 2), ids=lambda case: case["id"]
    )


def how_to_see(case):
    return f"to see it in full: python tests/recorded/recording.py show {case['id']}"


@recorded("stories")
def test_story(case):
    assert recording.result_of("stories", case) == case["result"], how_to_see(case)


def assert_on_each_back_end(kind, case, expected):
    """In one test, so that the rules are specialised once."""
    for backend in BACKENDS:
        with only_on(backend):
            found = recording.result_of(kind, case)
        assert found == expected, f"with HOUSERULE_BACKEND={backend}; {how_to_see(case)}"


@recorded("samples")
def test_sample(case):
    assert_on_each_back_end("samples", case, case["result"])


@recorded("campaigns")
def test_campaign(case):
    assert recording.result_of("campaigns", case) == case["result"], how_to_see(case)


@recorded("solves")
def test_solve(case):
    def close_to(value):
        return pytest.approx(value, rel=0, abs=1e-9)

    old = case["result"]
    floats = {part: close_to(old[part]) for part in ("win", "draw", "rounds", "drops")}
    expected = {**old, **floats, "fates": [close_to(each) for each in old["fates"]]}
    assert_on_each_back_end("solves", case, expected)
