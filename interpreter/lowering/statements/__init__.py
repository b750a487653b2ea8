"""Statements. Its files call each other, as the grammar does. It imports expressions/ and below."""
