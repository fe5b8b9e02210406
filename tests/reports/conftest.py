import pytest

from phi_run.runner.cli import app


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a command in this process, in a scratch folder, and returns its exit code. A refusal is raised."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        words = line.split()
        if words[0] not in ("report", "judge", "list"):
            words += [
                *["--jobs", "0"] * ("--jobs" not in words),
                *["--backend", "cpu:numpy"] * ("--backend" not in words),
            ]
        return app(words, standalone_mode=False)

    return run
