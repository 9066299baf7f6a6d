"""Help for whoever is editing rules, in terms that suit any editor."""
