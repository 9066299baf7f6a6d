"""Checks each sort of declaration, and the rules that are written inside creatures and traits."""
