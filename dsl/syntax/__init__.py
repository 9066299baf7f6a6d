"""From a source to its syntax tree. Lark's types go no further than this package."""
