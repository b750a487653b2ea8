"""What `change zone` does to a zone's `never` rules."""

import pytest

import croupier

BASE = """game "Base"
players 1
card A
card B
card C
zone shelf: seen by all, never A
action put(card in box): move card to shelf
phase playing:
    turns:
        choose put
winner: highest me.score
"""


@pytest.mark.parametrize(
    ("changes", "banned"),
    [
        (["never B"], "AB"),
        (["never B", "never C"], "ABC"),
        (["never A unless C in shelf"], ""),
        (["never A unless C in shelf", "never B"], "B"),
    ],
)
def test_bans_add_up_and_a_conditional_one_lifts_a_plain_one(tmp_path, changes, banned):
    (tmp_path / "base.rules").write_text(BASE)
    paths = [tmp_path / f"more{number}.rules" for number in range(len(changes))]
    for path, change in zip(paths, changes, strict=True):
        path.write_text(f'game "{path.stem}"\nextends "base"\nchange zone shelf: {change}\n')
    rules = croupier.load(tmp_path / "base.rules", expansions=paths)
    for card in "ABC":
        game = rules.new_game(seed=0)
        if card in banned:
            with pytest.raises(croupier.RuleFault, match=f"{card} may never lie"):
                game.play(f"put {card}")
        else:
            game.play(f"put {card}")
            assert [it.name for it in game.view(0).zones["shelf"].cards] == [card]
