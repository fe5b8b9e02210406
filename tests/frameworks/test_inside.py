"""Run the tests in inside/, which import their framework."""

from pathlib import Path


def run_inside(python_with, framework, env=None):
    files = sorted((Path(__file__).parent / "inside").glob(f"{framework}_*.py"))
    assert files
    return python_with(framework, "-m", "pytest", "-q", "-p", "no:cacheprovider", *files, env=env)


def test_paddle(python_with, toy_device):
    done = run_inside(python_with, "paddle", toy_device)
    assert done.returncode == 0, done.stdout + done.stderr


def test_torch(python_with):
    done = run_inside(python_with, "torch")
    assert done.returncode == 0, done.stdout + done.stderr
