"""Count how often `phi-run bench` calls a kernel slower: when it is unchanged, and when it takes 1.5 times as long."""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

BACKEND = """
from time import perf_counter

from phi_run.backends import Backend
from phi_run.backends.cpu import mv

backend = Backend({name!r})


@backend.kernel("mv_grad", dtypes=["float32"])
def mv_grad(ctx, x, vec, out_grad):
    start = perf_counter()
    gradients = mv.mv_grad(ctx, x, vec, out_grad)
    until = start + {factor} * (perf_counter() - start)
    while perf_counter() < until:
        pass
    return gradients
"""


def written(folder, file, name, factor):
    path = Path(folder, file)
    path.write_text(BACKEND.format(name=name, factor=factor))
    return path


def bench(shape, *flags):
    command = ["phi-run", "bench", "mv_grad", "--dtype", "float32", "--shape", f"x={shape}", *flags]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def verdict(done):
    found = re.search(r"\b(slower|faster|same|unclear)\b", done.stdout)
    assert found and done.returncode == (found[1] == "slower"), done.stdout + done.stderr
    return found[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=["512x512", "4096x4096"], help="shapes of mv_grad's x")
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        saved, old = Path(folder, "base.json"), written(folder, "old.py", "old", 1)
        for shape in options.shapes:
            bench(shape, "--backend", written(folder, "unchanged.py", "mine", 1), "--json", saved).check_returncode()
            for gate in (("--baseline", saved), ("--against", old)):
                for file, factor in (("unchanged.py", 1), ("slow.py", 1.5)):
                    mine = written(folder, file, "mine", factor)
                    counts = Counter(verdict(bench(shape, "--backend", mine, *gate)) for _ in range(options.runs))
                    print(shape, gate[0], f"{factor}x", dict(counts), flush=True)


if __name__ == "__main__":
    main()
