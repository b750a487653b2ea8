"""Games that could have been played: whole histories that give one seat all that it witnessed.

The `log` is made from the true game, and nothing else here sees that game. The `verifier` replays a
`trail` of shuffles, picks and hidden choices, and is the only judge. The `solver` and `variation`
change the trail by guesswork, which can be improved freely. It imports runtime/ and below.
"""
