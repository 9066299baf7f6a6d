"""The checked model: what the checker builds, and all that the later phases see of the rules.

It is a second tree, smaller than the syntax tree: names are resolved, values have types, and two
spellings of one thing are the same nodes. Nodes are immutable and are compared by identity. `Term`
and `Statement` are closed unions and their words are `enums`, so mypy checks that a match which
ends in `assert_never` covers them. `lineup` parses line-ups by recursive descent, without the
grammar, since a warm start does not load that.
"""
