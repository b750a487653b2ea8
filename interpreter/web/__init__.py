"""The table in a browser: a server whose players each see only their own.

It imports presentation/, bots/, game/, formats/ and base/, and never reaches the state.
"""
