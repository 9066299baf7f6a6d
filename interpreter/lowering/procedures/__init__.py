"""Lowers all that has rules on it, and the loop of the fight, each to a procedure."""
