"""`forked.py MODULE SCRIPT...` runs each script in a process of its own, and pays for importing MODULE once.

What a script prints goes to SCRIPT.out and SCRIPT.err, and its exit status to SCRIPT.status.
"""

import importlib
import multiprocessing
import os
import resource
import runpy
import sys
from pathlib import Path


def run(script):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for descriptor, suffix in ((1, "out"), (2, "err")):
        os.dup2(os.open(f"{script}.{suffix}", os.O_WRONLY | os.O_CREAT), descriptor)
    sys.stdout.reconfigure(line_buffering=True)
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    importlib.import_module(sys.argv[1])
    for script in sys.argv[2:]:
        process = multiprocessing.get_context("fork").Process(target=run, args=(script,))
        process.start()
        process.join(120)
        process.kill()
        process.join()
        Path(f"{script}.status").write_text(str(process.exitcode))
