"""Count the verdicts of `phi-run bench --baseline` on unchanged kernels, and on the same ones made 1.5 times slower.

Each run times both: a kernel is slowed when its x has an odd number of rows. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

#: By name: a kernel, and the order of its x.
WORKLOADS = {
    "python-compute": ("mv", 40),
    "compiled-compute": ("mv", 192),
    "compiled-cache": ("mv_grad", 512),
    "compiled-memory": ("mv_grad", 2048),
}
RUNS_PER_BASELINE = 10
BACKEND = """
import os
from time import thread_time

import numpy as np
from phi_run.backends import Backend
from phi_run.backends.cpu.mv import mv_grad

backend = Backend("mine")
FACTOR = float(os.environ["SLOWDOWN"])


def mv(ctx, x, vec):
    if len(x) < 100:
        return np.array([sum(a * b for a, b in zip(row, vec)) for row in x], x.dtype)
    x @ x.T.copy()
    return x @ vec


def slowed(function):
    def kernel(ctx, x, **others):
        start = thread_time()
        outputs = function(ctx, x, **others)
        until = start + (FACTOR if len(x) % 2 else 1) * (thread_time() - start)
        while thread_time() < until:
            pass
        return outputs

    return kernel


backend.kernel("mv", ["float32"])(slowed(mv))
backend.kernel("mv_grad", ["float32"])(slowed(mv_grad))
"""


def write_cases(folder):
    for name, (kernel, order) in WORKLOADS.items():
        cases = []
        for state, rows in (("unchanged", order), ("slowed", order - 1)):
            shapes = {"x": [rows, order], "vec": [order]} | ({"out_grad": [rows]} if kernel == "mv_grad" else {})
            cases.append({"name": f"{name}.{state}", "inputs": {key: {"shape": each} for key, each in shapes.items()}})
        Path(folder, f"{name}.yaml").write_text(json.dumps({"kernel": kernel, "dtypes": ["float32"], "cases": cases}))


def bench(folder, slowdown, *flags):
    """What the command printed."""
    command = [Path(sys.executable).with_name("phi-run"), "bench", *(f"{name}.yaml" for name in WORKLOADS)]
    command += ["--backend", "mine.py", "--threads", "1"]
    environment = os.environ | {"SLOWDOWN": str(slowdown)}
    done = subprocess.run([*command, *flags], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == ("slower:" in done.stdout + done.stderr), done.stdout + done.stderr
    return done.stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--seconds", default="0.15", help="of sampling for each row; bench's own default is 1")
    options, counts = parser.parse_args(), defaultdict(Counter)
    with TemporaryDirectory() as folder:
        Path(folder, "mine.py").write_text(BACKEND)
        write_cases(folder)
        for run in range(options.runs):
            if run % RUNS_PER_BASELINE == 0:
                bench(folder, 1, "--seconds", options.seconds, "--json", "base.json")
            printed = bench(folder, 1.5, "--seconds", options.seconds, "--baseline", "base.json")
            for words in map(str.split, printed.splitlines()):
                if words and words[-1] in ("slower", "faster", "same", "unclear"):
                    counts[words[1]][words[-1]] += 1
    print("| Kernel | Unchanged | 1.5× slower |\n|---|---|---|")
    missed = False
    for name in WORKLOADS:
        unchanged, slowed = counts[f"{name}.unchanged"], counts[f"{name}.slowed"]
        assert unchanged.total() == slowed.total() == options.runs
        cells = (", ".join(f"{n} {verdict}" for verdict, n in each.most_common()) for each in (unchanged, slowed))
        print(f"| {name} | {' | '.join(cells)} |")
        missed |= bool(unchanged["slower"] or slowed["same"] or slowed["slower"] < 0.9 * options.runs)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
