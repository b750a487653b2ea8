"""One file for each command. It may import every other folder."""
