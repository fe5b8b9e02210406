"""`large_costs.py [DTYPE [KERNEL...]]`: what judging one call of each large case costs, on one thread.

Exits 1 if any takes longer than 2 s and than 10 times NumPy in float64, or more than 6 times its tensors' memory.
"""

import os
import sys
import time
import tracemalloc

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np

from phi_run.backends.dtypes import is_floating
from phi_run.conformance.execute.heap import keep_freed_memory
from phi_run.conformance.files.case import LARGE
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.scope import shipped_suites
from phi_run.conformance.inputs.suite import built_in_signatures, written_cases
from phi_run.conformance.judge.piecewise import judge_for
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message
from phi_run.runner import call


def timed(function, *arguments, **keywords):
    start = time.process_time()
    return function(*arguments, **keywords), time.process_time() - start


def in_float64(value):
    return value.astype(np.float64) if isinstance(value, np.ndarray) and is_floating(value.dtype) else value


def peak_bytes(spec, arguments, outputs):
    """In a run of its own, since tracing slows it."""
    tracemalloc.start()
    judge_for(spec, arguments, frozenset()).assess(outputs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def holds(spec, case, dtype):
    arguments = Binder(spec, case, dtype, 0).first()
    outputs = call(spec.name, backend="cpu:numpy", **arguments.values)
    outputs = dict(zip(spec.signature.output_names, outputs if spec.signature.outputs[1:] else [outputs], strict=True))
    judge, outputs = judge_for(spec, arguments, frozenset()), {name: outputs[name] for name in arguments.leaves}
    finding, seconds = timed(judge.assess, outputs)
    finding, memory = finding or judge.undecided, peak_bytes(spec, arguments, outputs) / arguments.nbytes
    del judge, outputs
    wide = {name: in_float64(each) for name, each in arguments.values.items()} if seconds > 2 else None
    times = seconds / timed(call, spec.name, backend="cpu:numpy", **wide)[1] if wide else 0
    ratio = f"{times:.1f}x NumPy" * bool(wide)
    line = f"{spec.name:32}{case.name:22}{seconds:5.1f} s {ratio:12}{memory:4.1f}x memory"
    print(line, message(finding) if finding else "", flush=True)
    return not finding and times <= 10 and memory <= 6


if __name__ == "__main__":
    keep_freed_memory()
    dtype, *names = sys.argv[1:] or ["float32"]
    names = names or sorted(
        (shipped_suites()["transformer"].kernels | shipped_suites()["resnet"].kernels)
        - shipped_suites()["core"].kernels
    )
    cases = (case for name in names for case in written_cases(SPECS[name].signature, built_in_signatures()))
    held = [holds(SPECS[case.kernel], case, dtype) for case in cases if LARGE in case.tags and dtype in case.dtypes]
    sys.exit(not all(held))
