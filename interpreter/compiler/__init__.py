"""The one compiler: a checked ruleset to straight-line Python over rows of integers.

Each module turns one sort of checked node into code, and they call one another as the nodes nest.
The same functions write all three forms of a program (see `unit.Mode`), so a rule cannot mean one
thing in play and another in the odds.

No text from a rule file enters the generated source. Names become numbers, and everything else
that a user wrote stays in tables that the code refers to by number.
"""
