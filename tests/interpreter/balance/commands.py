"""Runs `croupier simulate` within the test's process."""

import json

from typer.testing import CliRunner

from croupier.cli import app


def run(line, code=0):
    done = CliRunner().invoke(app, f"simulate --seed 1 {line}".split(), catch_exceptions=False)
    assert done.exit_code == code
    return done.stdout


def report(line, code=0):
    found = json.loads(run(f"{line} --json", code))
    found.pop("seconds", None)
    return found


def holds(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]
