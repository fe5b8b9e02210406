"""Records shipped cases from a framework: python tests/specs/record.py BACKEND KERNEL_OR_FILE...

A kernel gets a new case at the end of its family's file, on small generated inputs. In a file, each `expect` that
stands on one line and is no error is recorded again. BACKEND may be a Python file that calls SciPy.
"""

import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from phi_run.backends.discovery import load_backend
from phi_run.backends.dtypes import DTYPES, is_floating
from phi_run.backends.tensors import values_of, with_values
from phi_run.conformance.files.case import Listed, Written
from phi_run.conformance.files.casefile import read_cases
from phi_run.conformance.files.notation import write_source
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.instances import instance
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.kernels import SPECS
from phi_run.runner import call


def source(tensor):
    return (
        Listed(tuple(map(Written, tensor))) if isinstance(tensor, list) else None if tensor is None else Written(tensor)
    )


def flow(data):
    return yaml.safe_dump(data, default_flow_style=True, sort_keys=False, width=np.inf).strip()


def written(tensors):
    return flow({name: write_source(source(each), Path()) for name, each in tensors.items() if each is not None})


def widest(dtypes):
    return next(each for each in ("float64", "complex128", "float32", *dtypes) if each in dtypes)


def recorded(case, backend):
    spec = SPECS[case.kernel]
    arguments = Binder(spec, case, widest(case.dtypes or spec.signature.dtypes), 0).first()
    named = {} if spec.signature.inputs or spec.signature.chooser else {"dtype": arguments.dtype.name}
    outputs = call(case.kernel, backend=backend, **arguments.values, **named)
    named = dict(zip(spec.signature.output_names, outputs if spec.signature.outputs[1:] else [outputs], strict=True))
    private = {each.name for each in spec.signature.outputs if each.private}
    claims = {} if spec.returned else Judge(spec, arguments).expected
    private |= {name for name, claim in claims.items() if claim.unspecified}
    kept = (leaf.output for leaf in arguments.leaves.values() if 0 not in leaf.shape and leaf.output not in private)
    return written({name: named[name] for name in kept})


def record_file(path, backend):
    cases = iter(read_cases(path, built_in_signatures()))

    def line(found):
        case = next(cases)
        return found[0] if case.expect.error else found[1] + recorded(case, backend)

    path.write_text(re.sub(r"(?m)^( +expect: ).*$", line, path.read_text()))


def shortened(tensor):
    """In eighths, which are short to write and to read."""
    if isinstance(tensor, list):
        return list(map(shortened, tensor))
    values = values_of(tensor)
    return with_values(tensor, np.asarray(np.round(values * 8) / 8)) if is_floating(values.dtype) else tensor


def new_case(spec, dtype):
    """Its first form, on extents of 2 and 3."""
    form = spec.signature.forms[0]
    case = instance(spec.signature, form, {name: 2 + at % 2 for at, name in enumerate(form.symbols)}, "recorded")
    drawn = Binder(spec, case, dtype, 0).first().values
    free = (name for name in spec.signature.input_names if name not in spec.signature.constrained)
    inputs = {name: source(shortened(drawn[name])) for name in free if drawn[name] is not None}
    values = Binder(spec, replace(case, inputs={**case.inputs, **inputs}), dtype, 0).first().values
    attrs = {name: values[name] for name, default in spec.signature.defaults.items() if values[name] != default}
    attrs = spec.signature.in_elements(attrs, DTYPES[dtype].itemsize)
    inputs = {name: values[name] for name in spec.signature.input_names}
    return inputs, {name: list(each) if isinstance(each, tuple) else each for name, each in attrs.items()}, case


def record_kernel(spec, backend):
    dtype = widest(spec.signature.native or spec.signature.dtypes)
    inputs, attrs, case = new_case(spec, dtype)
    case = replace(case, inputs={name: source(each) for name, each in inputs.items()}, attrs=attrs, dtypes=(dtype,))
    expect, loaded = recorded(replace(case, generated=False), backend), load_backend(backend)
    versions = ", ".join(f"{name} {version}" for name, version in loaded.versions.items())
    lines = [f"# Recorded from {loaded.name} ({versions}) by tests/specs/record.py.", f"kernel: {spec.name}", "cases:"]
    lines += ["  - name: recorded", f"    dtypes: [{dtype}]", f"    inputs: {written(inputs)}"]
    lines += [f"    attrs: {flow(attrs)}"] * bool(attrs) + [f"    expect: {expect}\n"]
    before = spec.cases.read_text() + "---\n" if spec.cases.exists() else ""
    spec.cases.write_text(before + "\n".join(lines))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        record_kernel(SPECS[name], sys.argv[1]) if name in SPECS else record_file(Path(name), sys.argv[1])
