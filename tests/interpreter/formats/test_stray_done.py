"""An `up to` choice with nothing left offers nothing. The first release offered its `done` at the
next decision, and what was stored with such a move still opens."""

import json
import shutil
from pathlib import Path

import pytest

import croupier
from croupier.interpreter.web.journal import replayed
from croupier.interpreter.web.store import Store
from croupier.interpreter.web.work import Work

# Stored by format 1 and never to be written anew. Its `done` stands at a choice, where it took the
# rival's Gold, at a turn's menu, and in a window.
SAVE = Path(__file__).with_name("samples") / "stray_done.save.json"
TABLES = Path(__file__).parents[1] / "web" / "samples" / "format_1"


def texts(game):
    return [str(move) for move in game.moves()]


def with_moves(path, moves):
    path.write_text(json.dumps(json.loads(SAVE.read_text()) | {"moves": moves}))
    return path


def assert_as_it_was_stored(game):
    view = game.view(None).to_dict()
    assert (view["zones"]["table"]["cards"], view["turns_played"]) == (["Gold"], 2)
    assert (game.seat, texts(game)) == (0, ["card Junk"])


def test_no_done_is_left_on_offer():
    game = croupier.resume(SAVE).rewind(0)
    for offered in ["card Junk"], ["wave"], ["pass", "cheer"]:
        assert texts(game) == offered
        with pytest.raises(croupier.IllegalMove):
            game.play("done")
        game.play(offered[0])


def test_a_save_opens_and_can_be_rewound_and_saved_again(tmp_path):
    game = croupier.resume(SAVE)
    game.save(tmp_path / "again.json")
    for each in game, game.rewind(4), croupier.resume(tmp_path / "again.json"):
        assert_as_it_was_stored(each)


def test_a_done_that_was_never_offered_is_refused(tmp_path):
    rules = json.loads(SAVE.read_text())["files"]["leftover.rules"].replace("do tidy", "nothing")
    stored = json.loads(SAVE.read_text()) | {"files": {"leftover.rules": rules}}
    (tmp_path / "x.json").write_text(json.dumps(stored))
    with pytest.raises(croupier.DataError, match=r"moves\[0\]"):
        croupier.resume(tmp_path / "x.json")


@pytest.mark.parametrize("last", [{"moves": ["done"]}, {"seat": 0, "answer": "done"}])
def test_a_journal_opens(tmp_path, last):
    folder = shutil.copytree(TABLES, tmp_path / "tables") / "1"
    with_moves(folder / "start.json", [])
    seats = {"names": ["Ann", "Bo"], "links": ["a", "b"]}
    (folder / "table.json").write_text(
        json.dumps(json.loads((folder / "table.json").read_text()) | seats)
    )
    entries = [*({"moves": [move]} for move in ("done", "done", "wave")), last]
    (folder / "journal.jsonl").write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))
    record = Store(folder.parent).open(folder)
    table = replayed(record, croupier.resume(record.start), Work())
    if "moves" in last:
        assert_as_it_was_stored(table.game)
    else:
        assert str(table.round.answers[0]) == "pass"
