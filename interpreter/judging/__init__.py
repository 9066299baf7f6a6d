"""Judging: a verdict on homebrew, by its game's criteria.

`form` reads off the checked model which mechanics a trait changes, and by how many numbers, and
`form_findings` checks that against the criteria. `trials` gets the odds of the criteria's line-ups
with the trait and without it, and `worth` turns the differences into findings on direction and
size, using `variants` of the rules where ordinary fights show nothing. `judge` takes the most
severe findings as the verdict, and `examples` finds a roll that shows them.
"""
