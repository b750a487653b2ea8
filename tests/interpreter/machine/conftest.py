import pytest

from croupier.interpreter.machine.reference import PythonExecutor


@pytest.fixture
def on_both(monkeypatch):
    """Gives what a function makes with the Python executor chosen, and with the native one."""
    pytest.importorskip("llvmlite")

    def made(make):
        for executor in "python", "native":
            monkeypatch.setenv("CROUPIER_EXECUTOR", executor)
            yield make()

    return lambda make: tuple(made(make))


@pytest.fixture
def python_runs(monkeypatch):
    """Grows with each run of the Python executor, which native code leans on when in trouble."""
    runs, run = [], PythonExecutor.run

    def counted(self, state, cue, mode, *brief):
        runs.append(mode)
        return run(self, state, cue, mode, *brief)

    monkeypatch.setattr(PythonExecutor, "run", counted)
    return runs
