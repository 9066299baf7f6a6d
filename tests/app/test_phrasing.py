import pytest
from attrs import evolve

import houserule
from houserule.api import phrasing


@pytest.mark.parametrize(
    ("change", "limit", "filled"),
    [(0.1, 0.2, (0.5, 1)), (-0.4, -0.2, (1, 0.5)), (-0.1, 0.2, (0, 1)), (0.1, -0.2, (0, 1))],
)
def test_only_what_leans_towards_its_limit_fills_the_bar(change, limit, filled):
    blank = houserule.Verdict(
        "a", "A", "trait", "accept", (), (), None, None, 0, None, "", None, "", 1
    )
    assert phrasing.gauges(blank) == (None, None)
    worth, most = phrasing.gauges(evolve(blank, win_change=change, ceiling=limit))
    assert (worth.filled, most.filled) == filled
    assert most.name == ("Floor" if limit < 0 else "Ceiling")
