"""Styles of play other than the game's tactics, and the odds under them.

`staging` sets up an encounter, with its creatures in groups that decide alike. `best` play is
solved for, in `odds/optimal.py`. `good` play is searched for: `climb` starts from the tactics,
takes the changes that `moves` proposes a neighbourhood at a time, races them against each other on
the same dice, and keeps any that wins. Several good sides take turns at that. A policy is only
numbers, so every trial runs on one compiled module. `lessons` then splits what was found into
pieces, drops those that fresh fights do not bear out, and measures the rest. `advice` puts them in
plain English, and `as_mod` in the rule language. `plan` is the way in.
"""
