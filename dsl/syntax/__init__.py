"""Syntax: from a source to its syntax tree. Lark's types go no further than this package.

`lexer` cuts the text into words, joins continued lines and nests lines by indentation. `parser`
takes one declaration at a time, and `lalr` feeds its lines to Lark's LALR parser, backtracking to
read a keyword as a name where the line would otherwise fail. When a line still fails, `recovery`
tries the small edits of `repairs` until one parses; that edit becomes the hint, and parsing goes
on. `builder` turns Lark's trees into those of `tree`.
"""
