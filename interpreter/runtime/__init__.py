"""Runs compiled rules: the rows of a fight, setting it up, its loop, its dice and its choosers.

`compiler` takes rules through lowering, the passes and the back end. A `Program` is the result with
a state to work on. A general one assumes nothing, and compiles each entry when it is first called.
A specialised one plays only fights that go on from one scene, and has only what can happen in them.
"""
