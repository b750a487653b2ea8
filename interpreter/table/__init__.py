"""The table at which people play.

`translation`, `wording`, `narration`, `board` and `menu` put a game into words for any front end,
and `look` and `look_file` say how it is laid out. The other modules are the terminal's.
"""
