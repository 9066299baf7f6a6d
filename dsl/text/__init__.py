"""Text: sources, places in them, and the diagnostics that point at those places.

`decode` works out a file's encoding from its byte order mark or its zero bytes, removes control
codes, and gives a `Source`. Every later phase refers to that text by `Span`s of offsets, and adds
its faults to one `Report`, which drops duplicates, so that they can all be shown at once. The
limits, built-in words and wording helpers that all phases share are here too.
"""
