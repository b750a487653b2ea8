"""`play --debug`: the terminal's table with no secrets.

It imports terminal/, scenarios/ and below, and sees the whole state.
"""
