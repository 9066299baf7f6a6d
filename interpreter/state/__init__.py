"""What the state of a fight is made of.

Each creature is one row of cells, and so are the game and each side. A column is named by a tuple
of words, so that a `Scene` can carry a state from one compiled program to another, or to a file. A
cell is an integer, or in a few columns a table of integers. The clock is a short list of its own.
"""

from houserule.interpreter.state.columns import *  # noqa: F403
from houserule.interpreter.state.scene import *  # noqa: F403
