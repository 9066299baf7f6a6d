"""Lowers statements. `blocks` has the one match over them, and the other files their parts."""
