"""Checks values. These files call one another, as the grammar of values is recursive.

`values.value` is the way in. `signatures` is part of the recursion because the type of a stat, or
of a field, is that of the value which it starts as.
"""
