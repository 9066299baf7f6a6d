"""The odds of a fight. `methods` picks between solving and sampling.

`sampling` plays batches of fights with seeded dice. `solving` treats the fight as a Markov chain
whose states lie between slots: `enumerate` replays a slot until the dice have fallen every way,
`state_key` leaves out of each state what will not be read, a `Chain` collects the states, and
`kernels/graph` pours probability through them. Each `native_` file does the same in WebAssembly.
`stalemate` defines a stalemate for all of them, and `last_round` handles the limit on rounds.
"""
