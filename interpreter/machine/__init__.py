"""The instruction set, and what executes it. It imports nothing else of Croupier's."""
