"""Analysis: facts about a checked ruleset that no single declaration shows.

`effects` reduces each node to what it starts, gives, writes and reads, and the rest build on that.
`reachability` closes a line-up over those effects with a work list, to find the rules that can come
into play. `dependencies` follows readings through stats and states down to what is stored.
`triggers` joins the two into a graph of which rule can set off which, and `cycles` takes the
strongly connected components of these graphs (`graphs`): among stats they are errors, and among
rules they are warnings, and the hooks that need a guard against re-entry. Each may report more than
can happen, and never less. `idle` and `pitfalls` warn of rules that do nothing, or not what they
seem to.
"""
