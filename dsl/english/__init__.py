"""English: reads checked rules back in plain words.

It is one recursive walk of the checked model. A declaration becomes passages, a statement an
instruction, a condition a clause, and a value a noun phrase; `conditions`, `values` and
`selections` call one another, as terms nest. A `Voice` goes down the walk to say who "you" is.
Every word about a game comes from its own names and titles. What a rule does is said in the
imperative, to whoever holds it, so that "you may" can stand before any of it.
"""
