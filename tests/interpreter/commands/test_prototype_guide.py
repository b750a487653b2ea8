"""The guide from a spreadsheet to a prototype, followed step by step in a copy of its game."""

import re
import shutil
from pathlib import Path

import pytest

WRITING = Path(__file__).parents[3] / "docs/writing"
GUIDE = (WRITING / "prototype.md").read_text("utf-8")
STEPS = re.findall(r"^```(\w+) ?(.*)\n((?s:.*?))^```", GUIDE, re.MULTILINE)


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def patch(file, diff):
    old, new = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in sides)
        for sides in (" -", " +")
    )
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.soak
def test_each_step_shows_what_the_guide_says(croupier, tmp_path):
    pytest.importorskip("llvmlite")
    shutil.copytree(WRITING / "harbour", tmp_path, dirs_exist_ok=True)
    for language, name, text in STEPS:
        if language == "diff":
            patch(tmp_path / name, text)
        elif name:
            assert text in (tmp_path / name).read_text("utf-8")
        else:
            for command, *shown in map(lines, text.split("$ croupier ")[1:]):
                run = croupier(command)
                assert run.code == 0, run.err
                assert [line for line in shown if line not in lines(run.out)] == [], run.out
    kit = (tmp_path / "kit.html").read_text("utf-8")
    assert (kit.count("data-kind="), kit.count(">price 9 <")) == (56, 4)
