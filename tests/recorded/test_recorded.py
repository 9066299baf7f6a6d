"""Seeded stories, samples, campaigns and exact odds are what release 1.0 gave."""

import pytest
from recorded import recording


def recorded(kind):
    return pytest.mark.parametrize("case", recording.cases(kind), ids=lambda case: case["id"])


def how_to_see(case):
    return f"to see it in full: python tests/recorded/recording.py show {case['id']}"


@recorded("stories")
def test_story(case):
    assert recording.result_of("stories", case) == case["result"], how_to_see(case)


@recorded("samples")
def test_sample(case):
    assert recording.result_of("samples", case) == case["result"], how_to_see(case)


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
    assert recording.result_of("solves", case) == expected, how_to_see(case)
