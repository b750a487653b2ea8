"""Rulesets and games: the public API, on which every client stands.

It imports formats/, lowering/ and below. Only `inspection` gives the whole state away.
"""
