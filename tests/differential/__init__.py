"""Runs the same fights on the reference interpreter and on the engine, and compares the results."""
