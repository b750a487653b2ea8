"""The syntax tree, and what the checker adds to it."""
