"""A checked syntax tree to a running game."""
