"""The odds of a fight, from the same compiled hooks that tell one: solved, or sampled."""
