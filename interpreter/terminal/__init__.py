"""The table at a terminal.

It imports presentation/, bots/, game/, formats/ and base/, and never reaches the state.
"""
