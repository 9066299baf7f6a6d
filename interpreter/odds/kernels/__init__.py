"""The inner loops of the odds, in the subset of Python that `backends/kernel.py` describes.

`graph` runs on either back end. The others drive WebAssembly, and mirror what `sampling.py`,
`stalemate.py`, `state_key.py` and `enumerate.py` do in Python, step for step, so that the answers
agree.
"""
