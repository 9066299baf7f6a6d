"""The Python back end: it prints the IR as Python source, node for node, and compiles that.

A row is a list of its cells, and a list or a table is a list or a tuple. No text from a rule file
enters the source: names are numbers, and all else that a user wrote stays in a table of references.
The code can reach only the functions of `library.py` and the names that its host gives it:

    NOBODY, GAME, ROWS, SIDES, LINE, ORDER, CLOCK    the state
    new_row, enlist                                  making and adding creatures
    STORY, TEST, CHOOSER                             the handlers of traces and choices
    whatever `rolls.py` names                        the handler of rolls
"""
