"""The games that ship with houserule. Everything here but this line is rule text."""
