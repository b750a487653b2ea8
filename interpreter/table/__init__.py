"""The table at which people play.

`translation`, `wording`, `narration`, `board` and `menu` put a game into words for any front end.
The other modules are the terminal's.
"""
