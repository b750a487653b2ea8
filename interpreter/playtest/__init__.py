"""Plays many games of a ruleset, and reports on them."""
