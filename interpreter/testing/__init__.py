"""Runs the tests that are written in the language.

A test's steps are lowered like any rule's. Those that only a test has become traces, which the run
handles: it is also the test's source of dice and its chooser, and fails when either runs out.
"""
