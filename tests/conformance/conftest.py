import pytest

from .matches import SUBJECTS


@pytest.fixture(scope="session", params=SUBJECTS)
def subject(request):
    """Of session scope, so that one ruleset's tests run together and share their games."""
    return request.param


@pytest.fixture(autouse=True)
def _on_each_executor(executor):
    pass
