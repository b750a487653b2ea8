"""Each construct of the language, defined once, as machine code."""
