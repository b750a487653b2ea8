"""One program and one state: running it, and what a seat may know of it.

It knows no `Game` and no `Ruleset`, and imports program/, machine/ and base/.
"""
