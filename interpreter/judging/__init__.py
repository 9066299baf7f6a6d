"""Judges homebrew by the criteria that its game states: its form as written, its worth as solved."""
