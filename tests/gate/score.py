"""Print the gate's score by class of fault, beside that of `assert_allclose`. Exits 1 unless the gate's is perfect."""

import argparse
import os
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from allclose import TOLERANCES, objection
from checks import check_all
from forks import exit_codes
from specimens import SPECIMENS, FaultClass
from trial import Trial

TESTS = ["`phi-run check`", *(f"`assert_allclose`, {tolerance}" for tolerance in TOLERANCES)]


def objections(specimens, seed, jobs):
    """For each specimen, whether each of TESTS objects to it."""
    tasks = {(each.name, name): partial(objection, each, seed, name) for each in specimens for name in TOLERANCES}
    codes = exit_codes(tasks, jobs)
    with TemporaryDirectory() as folder:
        check_all(specimens, seed, Path(folder), jobs)
        for specimen in specimens:
            trial = Trial.read(Path(folder, specimen.name))
            objects = trial.caught(specimen) if specimen.fault else not trial.passed(specimen)
            if objects != bool(specimen.fault):
                mistake = "missed" if specimen.fault else "false alarm on"
                print(f"seed {seed}: {mistake} {specimen.name}\n{trial.summary()}", file=sys.stderr)
            yield specimen, [objects, *(codes[specimen.name, name] != 0 for name in TOLERANCES)]


def table(runs, counts):
    def row(label, classes):
        total = sum(runs[each] for each in classes)
        found = [sum(counts[each, test] for each in classes) for test in TESTS]
        return f"| {label} | {total} | " + " | ".join(f"{n} ({n / max(total, 1):.1%})" for n in found) + " |"

    return "\n".join(
        [
            f"| Class | Runs | {' | '.join(TESTS)} |",
            "|---|---:|" + "---:|" * len(TESTS),
            *(row(each.value, [each]) for each in FaultClass if runs[each]),
            row("**Faults caught**", list(FaultClass)),
            row("**False alarms on right backends**", [None]),
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the specimens whose names contain one of these")
    parser.add_argument("--seeds", type=int, default=1, help="how many seeds, from 0")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="specimens at a time")
    options = parser.parse_args()
    specimens = [each for name, each in SPECIMENS.items() if any(part in name for part in options.names or [""])]
    if not specimens or options.seeds < 1:
        parser.error("there is nothing to run")

    runs, counts = Counter(), Counter()
    for seed in range(options.seeds):
        for specimen, objected in objections(specimens, seed, options.jobs):
            runs[specimen.fault] += 1
            counts.update((specimen.fault, test) for test, objects in zip(TESTS, objected, strict=True) if objects)
        print(f"seed {seed} done", file=sys.stderr)
    print(table(runs, counts))
    return int(any(counts[each, TESTS[0]] != (runs[each] if each else 0) for each in runs))


if __name__ == "__main__":
    sys.exit(main())
