"""From text to a checked, immutable ruleset: read, parse, apply mods, resolve and type."""
