"""Lowers checked rules to the IR. Nothing else builds IR from rules.

Each rule is lowered once, in one way, whoever is going to run it: every roll, choice and sentence
becomes an effect, and the passes and the host decide what to do with it. An event becomes a
procedure with the rules on it written out in their order. What a rule may ask of the enclosing
events is passed as bit masks, and a `cancel NAME` is returned as a status that each caller checks.

Rules recurse, since a statement starts an event whose rules have statements. The folders do not:

    entries      the functions that the host calls
    procedures   events, rolls, gains and losses, turns and the fight's loop
    statements   what a rule does
    values       what a rule asks
    context      the unit, the scope, and requests for procedures

A lower folder reaches a higher one only by a request, which `procedures.dispatch` fulfils later.
"""
