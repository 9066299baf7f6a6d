"""Passes from IR to IR. None changes what a program does, and none knows the rule language.

A program that is told, or that a referee can change, only gets `simplify`: constants and copies are
propagated, and small formulas are written in line. One that plays many fights from one scene gets:

    specialise    answers each choice by its policy, drops the traces, and finds the cells that
                  never change, or only between a few values
    inline        writes procedures into their callers, where their arguments are known
    dead_code     drops the locals, columns, parameters and results that nothing needs
    layout        gives each column that is left its place in a row
    cuts          notes which rolls are only compared with a constant, for the solver
    liveness      notes which locals are still needed after each roll, for the solver
    known_tests   drops tests whose answer is known, for WebAssembly
    step_bound    proves that steps need no counting, for WebAssembly

The first two are `simplify` with more knowledge: `rewrite` has the one walk that they share.
"""
