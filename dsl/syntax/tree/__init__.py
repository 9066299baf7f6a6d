"""The syntax tree: what a file says, before any name is looked up.

Two trees are equal when they say the same thing, wherever their words stand.
"""

from houserule.dsl.syntax.tree.declarations import *  # noqa: F403
from houserule.dsl.syntax.tree.statements import *  # noqa: F403
from houserule.dsl.syntax.tree.values import *  # noqa: F403
