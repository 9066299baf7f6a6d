"""Turns Lark's parse tree into the syntax tree. One method for each rule of the grammar."""

from houserule.dsl.syntax.builder.declarations import Builder
from houserule.dsl.syntax.builder.walk import TooDeepError

__all__ = ["Builder", "TooDeepError"]
