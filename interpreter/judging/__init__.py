"""Judging: a verdict on homebrew, by its game's criteria.

`offer` says what a file puts up for judging. For each thing, `form` reads off the checked model
which mechanics it changes, and by how many numbers, and `shortcuts` whether it goes round the
game's own ways. Then it is played. `wishes` reads from its rules what would make their conditions
true or their numbers large, `situations` turns that and the criteria into line-ups, and `trials`
plays each with the thing, used well, and without it. `outliers` glances at them all, and measures
the few that stand out again with other dice, beside the ceiling or the best peer. `worth`,
`weakness`, `peers`, `costs` and `sheets` make findings of those figures. `guards` tries what no
fight showed, `growth` looks for gains without bound, `lasting` for what outlasts a fight, and
`outside` for what has no part in one. `judge` takes the most severe findings as the verdict,
`examples` finds a roll that shows them, and `mends` edits the text until the judge accepts it.
"""
