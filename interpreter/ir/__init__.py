"""The intermediate representation: what rules are lowered to, and all that a back end sees.

A program is a graph of functions with typed locals and structured control flow. Its data is flat:
integers, booleans, row handles, and lists of those. It knows nothing of events, traits or rules.

Expressions never change the state, so they can be moved and folded freely. Four effects reach the
outside: `Roll` asks for dice, `Choose` for a decision, `Trace` reports what happens, and `Trap`
stops a runaway. Telling, sampling, solving and asking a player differ only in how they handle them.

`nodes` has the tree, `fold` builds expressions and is the one constant folder, `builder` builds
statements, `verifier` checks types and scopes, and `printer` shows it all as text.
"""
