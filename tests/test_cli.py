"""The command as a real process: its streams, signals and start-up."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest

from croupier import resume

CROUPIER = [sys.executable, "-c", "from croupier.cli import main; main()"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, typed=b"", **environment):
    command = [*CROUPIER, *arguments.split()]
    return subprocess.run(command, input=typed, capture_output=True, env=os.environ | environment)


def start(arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*CROUPIER, *arguments.split()], **pipes)


def test_version():
    assert run("--version").stdout.decode() == f"croupier {version('croupier')}\n"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [("dance", 2), ("play", 2), ("play llama --seed x", 2), ("play llama --load none.json", 1)],
)
def test_errors_have_their_exit_code_and_no_traceback(arguments, code):
    done = run(arguments)
    assert (done.returncode, done.stdout) == (code, b"")
    assert done.stderr
    assert b"Traceback" not in done.stderr


def test_check_loads_no_terminal_library():
    imports = run("check llama", PYTHONPROFILEIMPORTTIME="1").stderr.decode().split()
    assert "lark" in imports
    assert {"rich", "babel", "cattrs", "filelock"}.isdisjoint(imports)


def test_the_first_prompt_needs_no_library_of_saves_or_languages():
    imports = run("play llama", PYTHONPROFILEIMPORTTIME="1").stderr.decode().split()
    assert "rich" in imports
    assert {"babel", "cattrs", "filelock"}.isdisjoint(imports)


def test_pipes_are_utf8_in_any_locale():
    typed = "\ufeffвзять\r\n".encode() + b"\xff\xfe\n"
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = run("play llama --lang ru --seats human,human", typed, **ascii_locale)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "Игрок 0: берёт карту" in done.stdout.decode()


def test_a_closed_pipe_ends_quietly():
    with start("play llama --seats random,random") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_saves_the_game():
    with start("play llama --seats Ana:human,Ben:human") as process:
        process.stdin.write(b"draw\n")
        process.stdin.flush()
        shown = b""
        while b"Ben> " not in shown:
            shown += process.stdout.read1() or pytest.fail(process.stderr.read().decode())
        process.send_signal(signal.SIGINT)
        # Python notices a signal that lands just before a read only when that read returns.
        shown, _ = process.communicate()
    assert process.returncode == 130
    assert b"--load llama.save.json" in shown
    assert len(resume("llama.save.json").history) == 1
