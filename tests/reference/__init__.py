"""The reference interpreter: a slow, plain walk over the checked model, to test the engine against.

It plays unattended fights, from the line-up to the aftermath. It shares nothing with the engine
below the checker, and never asks which rules can be reached: every rule of the ruleset is looked
at, each time. Where docs/reference is silent, this is the specification, down to the order in
which dice are drawn.

    state, scope, rulebook   what a fight is made of, what a statement can see, the rules by subject
    values, stats, rolls     expressions, with dice for those that are kept
    statements               statements, which lead to stores, traits, roster and events
    events, hooks, periods   an event, the rules on it, and what lasts for so many of them
    waiting, shapes          bodies that wait for an event's end; changing shape, and copies
    actions, choices         what a creature can do, and what it does unattended
    setup, turns, fight      a line-up's creatures, and the loop
    enumeration              the odds of a small fight, from every face of every die
"""
