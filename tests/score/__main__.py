"""Print how many conjunctions of three facts of real calls the default check meets. Exits 1 below 99%."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from threadpoolctl import threadpool_limits

from phi_run.conformance.kernels import SPECS

from .conjunctions import conjunctions, real_cases
from .scoring import caught, missed

LEAST = 0.99


def scored(name, options):
    threadpool_limits(1)
    drawn = list(conjunctions(name, options.count, options.seed))
    unmet = missed(name, drawn) if drawn else []
    # Spoiling is dear, so it takes the first of each kernel that models launch, and of some of the others.
    sample = [each for each in drawn if each not in unmet][: name in real_cases() or len(name) % 4 == 0]
    return name, len(drawn), unmet, len(sample), [each for each in sample if not caught(name, *each)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", default=list(SPECS))
    parser.add_argument("--count", type=int, default=200, help="conjunctions for each kernel")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    real_cases()
    rows = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for name, drawn, unmet, planted, passed in pool.map(partial(scored, options=options), options.kernels):
            rows += [(name, drawn, len(unmet), planted, len(passed))] * bool(drawn)
            if len(unmet) > (1 - LEAST) * drawn:
                print(
                    f"{name}: {len(unmet)} of {drawn} not met, such as {unmet[0][0]} {sorted(unmet[0][1])}", flush=True
                )
            for dtype, facts in passed:
                print(f"{name}: a fault passed behind {dtype} {sorted(facts)}", flush=True)
    shares = []
    for heading, own in (("with calls of their own", True), ("with their kin's", False), ("in all", None)):
        if found := [row[1:] for row in rows if own in (None, row[0] in real_cases())]:
            drawn, unmet, planted, passed = map(sum, zip(*found, strict=True))
            shares.append(1 - unmet / drawn)
            print(
                f"{len(found)} kernels {heading}: {shares[-1]:.2%} of {drawn:,} met;",
                f"{planted - passed} of {planted} faults failed",
            )
    print(f"{len(options.kernels) - len(rows)} kernels have no real call to go by")
    return int(not shares or shares[-1] < LEAST or any(row[4] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
