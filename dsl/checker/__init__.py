"""The checker: resolves and types every name before anything runs.

It first indexes the catalogue that the layers add up to (`environment`), so declarations may come
in any order. It then walks each declaration once, from `declarations` through `statements` down to
`expressions`, and builds the checked model, with short forms written out in full. The types of
stats and fields are inferred on demand and remembered. It never stops at a fault: what it could not
make out gets a type that fits anywhere, and the ruleset that it returns is only fit to run if the
report holds no error.
"""
