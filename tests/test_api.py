"""The public API reads well in an editor."""

import inspect

import pytest

import croupier


@pytest.mark.parametrize("name", croupier.__all__)
def test_every_public_name_and_member_has_a_docstring(name):
    public = getattr(croupier, name)
    members = [member for key, member in vars(public).items() if not key.startswith("_")]
    written = [m for m in members if inspect.isfunction(m) or isinstance(m, property)]
    assert [each for each in (public, *written) if not each.__doc__] == []


def test_a_ruleset_shows_no_internals():
    shown = {name for name in dir(croupier.load("pig")) if not name.startswith("_")}
    assert shown == {"title", "player_counts", "options", "warnings", "new_game", "from_position"}


def test_an_option_shows_no_internals():
    option = croupier.load("llama").options["losing_score"]
    assert {name for name in dir(option) if not name.startswith("_")} == {"values", "default"}
