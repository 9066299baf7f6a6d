"""The Encounter page: the odds of a line-up under each style of play, over a range, and tuned."""
