"""`defect_table.py` rewrites the table in docs/defects.md from the lists in known-failures/."""

import glob
import shlex
from collections import defaultdict
from pathlib import Path

from phi_run.conformance.inputs.suite import built_in_signatures, written_cases
from phi_run.conformance.judge.known import among, listed
from phi_run.conformance.judge.knownfile import read_known_failures

ROOT = Path(__file__).parents[2]
PAGE, MARK = ROOT / "docs/defects.md", "<!-- generated -->\n"
SIGNATURES = built_in_signatures()


def kernels_of(entry):
    return [name for name in SIGNATURES if among(name, entry.kernel)]


def command(backend, entry):
    """With a written case of the entry's alone, if it has one. Otherwise it is all that the entry covers."""
    kernels, cases = listed(entry.kernel), [each for each in listed(entry.case) if each != "*"]
    written = ((k, c) for k in kernels_of(entry) for c in written_cases(SIGNATURES[k], SIGNATURES) if c.name in cases)
    kernel, case = next(written, (None, None))
    dtypes = [each for name in kernels_of(entry) for each in SIGNATURES[name].dtypes if among(each, entry.dtype)]
    flags = {"--kernel": [kernel] if case else kernels_of(entry) if any(map(glob.has_magic, kernels)) else kernels}
    flags["--case"] = [case.name] if case else cases
    flags["--dtype"] = [] if entry.dtype == "*" else list(dict.fromkeys(dtypes))
    flags["--tag"] = sorted(case.tags) if case else []
    flags["--kernel"], flags["--dtype"] = (
        [",".join(flags[name])] * bool(flags[name]) for name in ("--kernel", "--dtype")
    )
    return shlex.join(
        ["phi-run", "check", "--backend", backend, *(w for flag in flags for each in flags[flag] for w in (flag, each))]
    )


def defects():
    """By backend and reason: the entries that give it."""
    found = defaultdict(list)
    for backend in ("phi", "paddle", "torch"):
        for entry in read_known_failures(ROOT / f"known-failures/{backend}.yaml"):
            found[backend, entry.reason].append(entry)
    # Most of what `paddle` shows is in the kernels themselves.
    return {key: entries for key, entries in found.items() if key[0] != "paddle" or ("phi", key[1]) not in found}


def table():
    rows = ["| In | Kernels | Defect | Shown by |", "|---|---|---|---|"]
    for (backend, reason), entries in defects().items():
        kernels = ", ".join(f"`{name}`" for name in dict.fromkeys(k for entry in entries for k in listed(entry.kernel)))
        text = "".join(f"\\{char}" if char in "*|[]<_" else char for char in reason)
        library = "PyTorch" if backend == "torch" else "Paddle"
        rows.append(f"| {library} | {kernels} | {text} | `{command(backend, entries[0])}` |")
    return "\n".join(rows) + "\n"


def page():
    return PAGE.read_text().partition(MARK)[0] + MARK + table()


if __name__ == "__main__":
    PAGE.write_text(page())
