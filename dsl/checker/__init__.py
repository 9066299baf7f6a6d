"""The checker: resolves and types every name before anything runs.

It reads the catalogue that the layers add up to, so declarations may come in any order. It never
stops at a fault. What it could not make out gets a type that fits anywhere, and the ruleset that
it returns is only fit to run if the report holds no error.
"""
