"""A game and its mods as a rulebook: one web page that needs nothing else, and prints well."""

from houserule.book.page import rulebook

__all__ = ["rulebook"]
