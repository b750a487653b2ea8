"""`simulate`: many games between bots, and what they say of the balance.

It imports bots/, game/, formats/ and base/, and never reaches the state.
"""
