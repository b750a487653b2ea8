"""Games as the arrays that a network takes: observations, actions, and many games stepped at once.

It imports runtime/, program/, machine/ and base/.
"""
