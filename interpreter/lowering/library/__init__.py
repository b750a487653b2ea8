"""The machine functions that move cards, and tell of it. It imports emit/ and below."""
