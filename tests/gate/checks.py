"""Put specimens through `phi-run check`, each as a backend file, and keep what it reports in a folder for each."""

import argparse
import importlib
import os
import sys
from functools import partial
from pathlib import Path

from forks import exit_codes
from specimens import SPECIMENS, FaultClass

from phi_run.runner.cli import main as phi_run

BACKEND_FILE = """\
import sys

sys.path.insert(0, {folder!r})
from specimens import SPECIMENS

backend = SPECIMENS[{name!r}].backend()
"""
#: Only a kernel that hangs gets a short limit, so that a busy machine cannot turn a slow case into a catch.
HANG_SECONDS = 3
#: The command imports these when it runs. Imported before the fork, they are paid for once.
PRELOADED = ("numpy.random", "phi_run.runner.check.checking", "phi_run.runner.request", "phi_run.reports.destinations")


def check(specimen, seed, folder):
    """Becomes the `phi-run` command, so it needs a process of its own."""
    folder.mkdir()
    os.chdir(folder)
    with open("output", "w") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    Path("backend.py").write_text(BACKEND_FILE.format(folder=str(Path(__file__).parent), name=specimen.name))
    sys.argv = ["phi-run", "check", "--backend=backend.py", "--json=results.json", f"--seed={seed}"]
    # A stale result may fail any row, and only a later one can name the cause.
    sys.argv += ["--fail-fast"] * (specimen.fault is not FaultClass.CACHE)
    sys.argv += [f"--kernel={kernel}" for kernel in specimen.kernels]
    # A worker takes longer to start than most faults take to find, and only a crash or a hang needs one.
    sys.argv += ["--jobs=1" if specimen.fault is FaultClass.CRASH else "--jobs=0"]
    if specimen.verdict == "timeout":
        sys.argv += [f"--timeout={HANG_SECONDS}"]
    phi_run()


def check_all(specimens, seed, folder, jobs):
    for module in PRELOADED:
        importlib.import_module(module)
    # Right backends run every case, so they go first, and no core is left idle at the end.
    ordered = sorted(specimens, key=lambda specimen: specimen.fault is not None)
    tasks = {each.name: partial(check, each, seed, folder / each.name) for each in ordered}
    for name, code in exit_codes(tasks, jobs).items():
        (folder / name / "exit-code").write_text(str(code))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", choices=SPECIMENS, metavar="SPECIMEN")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    check_all([SPECIMENS[name] for name in options.names], options.seed, options.folder.resolve(), os.cpu_count())
