"""The instruction set, and what executes it."""
