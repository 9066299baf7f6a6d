"""From a checked ruleset to hooks, and the loop that runs them: state, dice, choices, the story."""
