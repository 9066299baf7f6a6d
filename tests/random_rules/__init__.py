"""Writes small random games, each with a line-up. All are well typed, so `check` has to pass them.

Program N is the same on every run. Each uses only a part of the vocabulary, so that its few rules
are about the same things and meet one another.

    draw          random choices, within one program's vocabulary
    expressions   values, by type
    statements    statements and blocks
    heads         what a rule can be on, and what it sees there
    members       the rules, actions and passive rules of a creature or a trait
    declarations  stats, counters, rolls and events, each written only if it is named
    game          a whole game, and its line-up
"""

from random_rules.game import Program, generate

__all__ = ["Program", "generate"]
