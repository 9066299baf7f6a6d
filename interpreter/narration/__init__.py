"""Turns the traces of a fight into its story.

A `Story` is the handler of every `Trace`. It keeps a stack of the rules, events and rolls in
progress. Each sentence is recorded as an `Event` with the rules that contributed to it. Output from
the rules on a roll is buffered until the result is known, so that one sentence can give the sum.
"""
