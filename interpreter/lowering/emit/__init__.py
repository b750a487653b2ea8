"""Writes machine functions, and knows no construct. It imports program/ and below."""
