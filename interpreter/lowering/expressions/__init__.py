"""Expressions. Its files call each other, as the grammar does. It imports library/ and below."""
