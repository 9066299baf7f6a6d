"""The Table page. `view`, `prompt`, `hosting` and `jobs` run in workers, and the rest draws it."""
