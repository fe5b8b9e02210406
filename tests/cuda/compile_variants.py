"""Runs the case files here on the mock card, and prints as JSON each verdict and what the compiler made of each kernel.

Its arguments are globs of the KERNEL:DTYPE to run.
"""

import gc
import json
import re
import sys
from functools import partial
from pathlib import Path

import mock_card

from phi_run.backends.cuda import load
from phi_run.conformance.execute.loading import check_backend
from phi_run.conformance.inputs.scope import matches
from phi_run.conformance.inputs.suite import Selection, built_in_signatures
from phi_run.conformance.judge.records import Verdict
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message

# Numba asks for sm_90a on an H100.
TARGETS = {"sm_80": (8, 0, ""), "sm_90a": (9, 0, "a")}


def built(library, target):
    ptx = library.get_asm_str(cc=target)
    library.get_cubin(cc=target)
    log = library.get_linkerinfo(target)
    return {
        "target": re.search(r"^\.target (\w+)", ptx, re.M)[1],
        "float64": ".f64" in ptx,
        "wide_access": bool(re.search(r"(ld|st)\.global[.\w]*\.(v4\.[bfu]32|v2\.[bfu]64)", ptx)),
        "shared_alignments": [int(each) for each in re.findall(r"\.extern \.shared \.align (\d+)", ptx)],
        "local_bytes": [int(each) for each in re.findall(r"(\d+) bytes (?:stack frame|spill)", log)],
    }


def defined_kernels():
    """The names of the backend's kernels, launched or not."""
    modules = [module for name, module in sys.modules.items() if name.startswith("phi_run.backends.cuda.")]
    jitted = [each for module in modules for each in vars(module).values() if type(each).__name__ == "CUDADispatcher"]
    return [each.py_func.__name__ for each in jitted if not each.targetoptions.get("device")]


def chosen(kernel, dtype):
    return any(matches(f"{kernel}:{dtype}", glob) for glob in sys.argv[1:])


def main():
    # The compiler makes millions of objects and frees few.
    gc.set_threshold(200_000)
    card = mock_card.install()
    from numba.cuda.cudadrv import driver

    driver.LinkerOptions = partial(driver.LinkerOptions, ptxas_options=["-v"], verbose=True, no_cache=True)
    backend = load("")
    check_backend(backend, SPECS)
    selection = Selection([Path(__file__).with_name(name) for name in ("variants.yaml", "training.yaml")])
    rows, libraries = [], {}
    for case, dtypes in selection.select(built_in_signatures()):
        for dtype in (each for each in dtypes if chosen(case.kernel, each) and (case.kernel, each) in backend.kernels):
            card.launched.clear()
            # A second trial replays the first one's program, on other values at other addresses.
            seeds = (0, 1) if dtype == "float32" else (0,)
            trials = [Trial(backend, SPECS[case.kernel], case, dtype, Settings(seed)) for seed in seeds]
            outcomes = [trial.run(thorough=False) for trial in trials]
            outcome = next((each for each in outcomes if each.verdict is not Verdict.PASS), outcomes[0])
            launched = [libraries.setdefault(library, len(libraries)) for library in card.launched]
            rows.append(
                {
                    "kernel": case.kernel,
                    "case": case.name,
                    "dtype": dtype,
                    "verdict": outcome.verdict.value,
                    "message": f"{outcome.finding and message(outcome.finding)}\n{outcome.detail}",
                    "launched": launched,
                }
            )
    compiled = [
        {"name": library.name, "builds": {name: built(library, target) for name, target in TARGETS.items()}}
        for library in libraries
    ]
    report = {"rows": rows, "compiled": compiled, "defined": defined_kernels(), "registered": list(backend.kernels)}
    report["chosen"] = [pair for pair in backend.kernels if chosen(*pair)]
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main()
