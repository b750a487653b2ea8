"""Plays many games of a ruleset, to measure it and to find its faults."""
