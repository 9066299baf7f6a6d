"""Mods: from the syntax trees of a game and its mods to one catalogue of definitions.

`layers` sorts the mods so that each comes after those that it follows. `patching` then goes through
them in that order, keeping a table of definitions by name, and applies each addition, `change`,
`replace` and `remove` to it; `merging` says what a `change` keeps. `conflicts` reports two
unrelated mods that set the same part, and `removals` remembers what has gone, for the lines that
still name it. Stock that rests on what has gone goes too (`stock`). Last, `templates` makes a trait
for each different `resist(fire)` that is named. No other name inside a rule is resolved yet.
"""
