import numpy as np
import pytest

from phi_run.backends.discovery import load_backend
from phi_run.conformance.execute.loading import check_backend, specs_for
from phi_run.conformance.execute.subject import context
from phi_run.conformance.files.casefile import read_cases
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.kernels import SPECS

BACKEND = load_backend("cpu:full")
check_backend(BACKEND, specs_for(BACKEND))


class Bound:
    """One case's arguments, ready for any number of calls on `cpu:full`."""

    def __init__(self, case, dtype):
        self.spec = SPECS[case.kernel]
        self.arguments = Binder(self.spec, case, dtype, seed=0).first()
        self.function = BACKEND.kernels[case.kernel, dtype].function

    def run(self, threads=1, empty=np.empty):
        """The wanted outputs by name."""
        arguments = self.arguments
        returned = self.function(context(self.spec.signature, arguments, empty, threads), **arguments.values)
        names = self.spec.signature.output_names
        outputs = zip(names, returned if len(names) > 1 else [returned], strict=True)
        return {name: tensor for name, tensor in outputs if tensor is not None}

    def fault(self, outputs):
        return Judge(self.spec, self.arguments, frozenset()).assess(outputs)


@pytest.fixture
def bind(write):
    """Binds the case whose YAML keys, apart from its name, are `body`."""

    def make(kernel, body, dtype="float32"):
        path = write("case.yaml", f"kernel: {kernel}\ncases:\n  - {{name: it, {body}}}\n")
        (case,) = read_cases(path, built_in_signatures())
        return Bound(case, dtype)

    return make
