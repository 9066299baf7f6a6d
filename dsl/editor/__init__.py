"""Editor support: what can be said of text that is still being typed. Nothing here fails on it.

`lines` runs the parser's LALR table over each line on its own, without building a tree, which tells
keywords from names and gives the terminals that can come next. `colours` needs only that.
`completion` matches the words before the cursor against patterns to learn what sort of name fits,
and takes the names from `symbols`, an index of the checker's names, and from `local_scope`.
`resolution` ranks the same candidates to find what a word refers to.
"""
