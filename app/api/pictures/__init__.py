"""Pictures of results, drawn with matplotlib. Only `saving` can be imported without it."""
