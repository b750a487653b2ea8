"""A game in a person's words and a designer's look, for both tables.

It imports game/, formats/ and base/, and never reaches the state.
"""
