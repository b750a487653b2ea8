"""Monte Carlo tree search, as kernels that serve every game.

It imports runtime/, program/, machine/ and base/.
"""
