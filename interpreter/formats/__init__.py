"""Text and JSON, in and out: moves, positions, saves and the files of a ruleset.

It knows no `Game`, and imports runtime/ and below.
"""
