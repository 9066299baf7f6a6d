"""Judges homebrew by its game's criteria: its form as written, its worth as solved."""
