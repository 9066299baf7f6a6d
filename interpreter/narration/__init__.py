"""Turns the traces of a fight into its story.

A `Story` is the handler of every `Trace`. It keeps a stack of the rules, events and rolls that are under
way. Each sentence is filed as an `Event` with the rules that had a hand in it. What the rules on a roll
have to say is held back until the result is known, so that one sentence can give the whole sum.
"""
