"""The front end: from text to a checked, immutable ruleset.

`text` decodes it, `syntax` parses it, `mods` applies mods to the trees, and `checker` resolves and
types them into the nodes of `model`. `analysis` then looks at the ruleset as a whole. `build` runs
these in turn. `english` and `editor` serve readers and editors, and no phase depends on them.
"""
