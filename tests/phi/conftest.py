"""Builds go to the user's own cache, so that one shim serves every test and a fixed source is compiled once."""

import importlib.util

import pytest


@pytest.fixture(autouse=True)
def _paddle():
    if not importlib.util.find_spec("paddle"):
        pytest.skip('Paddle is not installed: pip install ".[paddle]"')


@pytest.fixture
def edited(write):
    """Writes a copy of a source file with `old` changed to `new`."""

    def make(source, old, new):
        assert old in source.read_text()
        return write(source.name, source.read_text().replace(old, new).encode())

    return make
