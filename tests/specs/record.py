"""Records the expected values of shipped cases from a framework: python tests/specs/record.py BACKEND FILE...

Each case has its `expect` on one line. A case that expects an error stays as it is.
"""

import re
import sys
from pathlib import Path

import numpy as np
import yaml

from phi_run.conformance.files.case import Written
from phi_run.conformance.files.casefile import read_cases
from phi_run.conformance.files.notation import write_source
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.kernels import SPECS
from phi_run.runner import call


def recorded(case, backend):
    signature = SPECS[case.kernel].signature
    dtype = next(
        each for each in ("float64", "complex128", *signature.dtypes) if each in (case.dtypes or signature.dtypes)
    )
    outputs = call(case.kernel, backend=backend, **Binder(SPECS[case.kernel], case, dtype, 0).first().values)
    named = zip(signature.output_names, outputs if signature.outputs[1:] else [outputs], strict=True)
    values = {name: write_source(Written(np.asarray(each)), Path()) for name, each in named if np.size(each)}
    return yaml.safe_dump(values, default_flow_style=True, sort_keys=False, width=np.inf).strip()


def record(path, backend):
    cases = iter(read_cases(path, built_in_signatures()))

    def line(found):
        case = next(cases)
        return found[0] if case.expect.error else found[1] + recorded(case, backend)

    path.write_text(re.sub(r"(?m)^( +expect: ).*$", line, path.read_text()))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        record(Path(name), sys.argv[1])
