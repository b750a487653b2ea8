"""A game as one page that prints as a prototype.

It draws the faces and boards of web/, and never reaches the state.
"""
