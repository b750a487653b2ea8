"""The wheel is whole, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import croupier

ROOT = Path(__file__).parent.parent
SHIPPED = ["__init__.py", "cli.py", "py.typed", "dsl", "interpreter", "rulesets"]

# What an installed `croupier` command does, with the files of the wheel and no others.
LAUNCHER = """
import sys
from importlib.metadata import distributions

site = sys.argv.pop(1)
sys.path.insert(0, site)
sys.meta_path[:] = [f for f in sys.meta_path if not f.__module__.startswith("__editable__")]
(wheel,) = distributions(path=[site])
main = wheel.entry_points["croupier"].load()
assert sys.modules[main.__module__].__file__.startswith(site)
sys.exit(main())
"""


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of all that must be shipped, so that the build leaves nothing in the checkout."""
    copy = tmp_path_factory.mktemp("source")
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__py*", ".*"))
        else:
            shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def site(source, tmp_path_factory):
    """The contents of a wheel, as an installer would lay them out."""
    work = tmp_path_factory.mktemp("wheel")
    shutil.copytree(source, work / "project")
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, work / "project")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist"]
    built = subprocess.run([*build, "project"], cwd=work, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    (wheel,) = (work / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(work / "site")
    return work / "site"


def run(site, folder, *arguments):
    done = subprocess.run(
        [sys.executable, "-B", "-c", LAUNCHER, site, *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_wheel_holds_every_module_and_data_file(source, site):
    assert files_in(site / "croupier") == files_in(source)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["croupier"]


def test_bots_play_a_game_from_the_wheel(site, tmp_path):
    said = run(site, tmp_path, "play", "llama", "--seats", "random,random", "--seed", "1")
    assert "win" in said.splitlines()[-1]


def test_the_wheel_lists_every_bundled_game(site, tmp_path):
    listed = run(site, tmp_path, "list")
    assert [name for name in croupier.bundled() if name not in listed] == []
