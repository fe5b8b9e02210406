"""The path that runs on a GPU, on the mock card."""

import subprocess
import sys
from pathlib import Path


def test_the_device_on_the_mock_card(cuda_extra):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "device_checks.py"]
    done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
