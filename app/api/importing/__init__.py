"""From a spreadsheet to the rules of its creatures.

`sheets` reads the file, and `columns` finds the header and what each column is for. For each row,
`cells` reads the values, `naming` finds free names, and `stat_blocks` lays out the lines. A cell is
never copied into rules: it is read as a number, dice, a known name or a text, and that is written.
`importer` checks the result as `check` would, before anything is saved.
"""
