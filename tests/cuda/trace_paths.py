"""Runs the suite's small cases in the simulator, and prints as JSON which paths through the kernels they took."""

import ast
import json
import re
import sys
import threading
from collections import Counter, defaultdict
from itertools import pairwise
from math import prod
from pathlib import Path

from phi_run.backends import cuda
from phi_run.conformance.execute.loading import check_backend
from phi_run.conformance.files.case import LARGE, Case, Generated
from phi_run.conformance.inputs.suite import built_in_signatures, shipped_cases
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS

#: The most elements in a tensor of a traced case. The other kernels launch only what these do.
LIMITS = {
    "add_double_grad": 24,
    "add_grad": 150,
    "mv": 300,
    "mv_grad": 1200,
    "addmm_csr_dense": 160,
    "addmm_coo_dense_grad": 40,
    "reshape_coo": 70,
    "reshape_csr": 150,
    "cross_entropy_with_softmax": 200,
    "dropout": 40,
    "embedding": 40,
    "embedding_grad": 40,
    "layer_norm": 40,
    "multiply_grad": 24,
    "softmax": 100,
    "softmax_grad": 12,
}
TEMPLATES = ("reduction", "rows", "templates")


def device_code():
    """The file, and the syntax tree, of each function that runs on the device."""
    for path in Path(cuda.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.FunctionDef):
                decorators = {ast.unparse(each) for each in node.decorator_list}
                if decorators & {"cuda.jit", "device_function"} or (node.name == "kernel" and path.stem in TEMPLATES):
                    yield str(path), node


class Paths:
    def __init__(self):
        self.functions = {(file, node.name): node for file, node in device_code()}
        #: By file and line: the lines that came next, and the most visits in one call.
        self.after, self.visits = defaultdict(set), Counter()

    def trace(self, frame, event, argument):
        file = frame.f_code.co_filename
        if (file, frame.f_code.co_name) not in self.functions:
            return None
        lines = []

        def step(frame, event, argument):
            lines.append(frame.f_lineno if event == "line" else None)
            if event == "return":
                for line, following in set(pairwise(lines)):
                    self.after[file, line].add(following)
                for line, count in Counter(lines).items():
                    self.visits[file, line] = max(self.visits[file, line], count)
            return step

        return step

    def verdicts(self):
        """Whether each statement ran, each `if` went both ways, and each loop's body ran twice in one thread."""
        for (file, _), function in self.functions.items():
            for node in (node for top in function.body for node in ast.walk(top) if isinstance(node, ast.stmt)):
                if isinstance(node, ast.If):
                    reached = len(self.after[file, node.lineno]) > 1
                elif isinstance(node, ast.For | ast.While):
                    reached = self.visits[file, node.body[0].lineno] > 1
                elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                    continue
                else:
                    reached = self.visits[file, node.lineno] > 0
                yield f"{Path(file).name}:{node.lineno}", reached


def small(case):
    shapes = [each.shape for each in case.inputs.values() if isinstance(each, Generated) and each.shape]
    return LARGE not in case.tags and all(prod(shape) <= LIMITS[case.kernel] for shape in shapes)


def main():
    cuda.load("sim")
    from phi_run.backends.cuda.backend import register
    from phi_run.backends.cuda.execute_simulated import SimulatedExecutor
    from phi_run.backends.cuda.launch import SIMULATOR_TUNING
    from phi_run.backends.cuda.program import Programs

    paths, launches, simulate = Paths(), defaultdict(set), SimulatedExecutor()

    def execute(queued):
        for kernel, blocks, threads, _, (count, *_) in queued:
            shapes = launches[re.sub(r"^each_.*", "each_", kernel.__name__)]
            shapes.add("several blocks" if blocks > 1 else "one block")
            if type(count) is int and blocks > 1 and count % threads:
                shapes.add("a tail")

        def run(arrays):
            sys.settrace(paths.trace)
            try:
                simulate(queued)(arrays)
            finally:
                sys.settrace(None)

        return run

    threading.settrace(paths.trace)
    backend = register("cuda:sim", Programs(cuda.CudaDevice(), SIMULATOR_TUNING, execute))
    check_backend(backend, SPECS)
    signatures, verdicts = built_in_signatures(), Counter()
    # The simulator's blocks have 4 threads, and no probe asks for x_grad alone of so few elements.
    tiny = Case("mv_grad", "one-block", {"x": Generated((2, 2))}, outputs=("x_grad",))
    for case in (*filter(small, shipped_cases(LIMITS, signatures)), tiny):
        if "float32" in (case.dtypes or ["float32"]):
            verdicts[Trial(backend, SPECS[case.kernel], case, "float32", Settings()).run(thorough=False).verdict] += 1
    report = {
        "verdicts": {verdict.value: count for verdict, count in verdicts.items()},
        "statements": dict(paths.verdicts()),
        "launches": {name: sorted(shapes) for name, shapes in launches.items()},
    }
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main()
