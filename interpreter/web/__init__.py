"""The browser table: a server that runs any ruleset for players who each see only their own."""
