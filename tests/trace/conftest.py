from pathlib import Path

import pytest
import yaml


@pytest.fixture
def models():
    return Path(__file__).with_name("models")


@pytest.fixture
def cases(tmp_path):
    """A trace's cases, by kernel."""

    def read(name="step.yaml"):
        found = {}
        for document in yaml.safe_load_all((tmp_path / name).read_text()):
            found.setdefault(document["kernel"], []).extend(document["cases"])
        return found

    return read
