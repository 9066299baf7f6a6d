"""Lowers values. One without chance is an expression; dice are thrown in statements ahead of it.

`terms`, `creatures`, `selections` and `legality` call one another, as the values themselves nest.
"""
