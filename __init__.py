"""Croupier: a language for tabletop rules, and its interpreter."""
