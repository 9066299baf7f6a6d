"""Reads checked rules back in plain English.

Every word about a game comes from its own names and titles. What a rule does is said in the
imperative, to whoever holds it, so that "you may" can stand before any of it.
"""
