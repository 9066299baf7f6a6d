"""A fight that someone follows: told sentence by sentence, with its choices put to a chooser.

A `Session` is a general program whose traces go to a story, whose rolls go to a source of dice, and
whose choices go to `Asking`. A narrated fight, a test and a table all run on one.
"""
