"""`check --play`: plays a ruleset to find its faults.

It imports scenarios/, game/ and below, and sees the whole state.
"""
