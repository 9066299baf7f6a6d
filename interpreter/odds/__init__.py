"""The odds of a fight, from the same IR that tells one: sampled, or solved.

`sampling` plays batches of fights with seeded dice. `solving` treats the fight as a Markov chain whose
states lie between slots: `enumerate` replays a slot until the dice have fallen every way, `state_key`
leaves out of each state what will not be read, `chain` collects the states, and `linear_solve` pours
probability through them. `stalemate` and `last_round` say when a fight ends without a winner.
"""
