"""Checks what a rule, an event or a test does. `blocks.body` is the way in."""
