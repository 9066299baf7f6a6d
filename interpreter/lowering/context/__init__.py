"""What every part of lowering works with: the unit, the scope, and requests for procedures."""
