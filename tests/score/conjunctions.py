"""Facts of a call, in a kernel author's terms, and random conjunctions of those that hold of real calls.

Nothing here comes from the design that it scores.
"""

import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from phi_run.backends.dtypes import is_floating
from phi_run.backends.prototype import DtypeRule, Kind
from phi_run.backends.tensors import values_of
from phi_run.cases import SHIPPED
from phi_run.conformance.files.case import LARGE, Generated
from phi_run.conformance.files.casefile import read_cases
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.instances import usual_dtype
from phi_run.conformance.inputs.suite import built_in_signatures, written_cases
from phi_run.conformance.kernels import SPECS

EXTENTS = {
    "is past 2": lambda n: n > 2,
    "is past 32": lambda n: n > 32,
    "is past 512": lambda n: n > 512,
    "is odd": lambda n: n % 2 == 1,
    "is a multiple of 8": lambda n: n > 0 and n % 8 == 0,
    "is a multiple of 64": lambda n: n > 0 and n % 64 == 0,
}
#: The traces hold no values, so a real call is taken to have one of these, at random: as after relu, in logits, in
#: gradients and under a mask.
VALUES = {
    "a zero": lambda x: (x == 0).any(),
    "a value past 8": lambda x: (np.abs(x) > 8).any(),
    "a value below 0.01": lambda x: ((x != 0) & (np.abs(x) < 0.01)).any(),
    "-inf": lambda x: (x == -np.inf).any(),
}
# A whole number past this is a size, such as a count of groups, and has an extent's facts in place of its value.
_LARGEST_CHOICE = 3
TRAINED_IN = ("float32", "float16", "bfloat16")


def _of_extents(name, extents):
    places = [*enumerate(extents), (-1, extents[-1])] if extents else []
    return {f"{name}[{at}] {words}" for at, n in places for words, holds in EXTENTS.items() if holds(n)}


def shape_facts(signature, arguments):
    facts = set()
    for name in signature.input_names:
        tensor = arguments[name][0] if isinstance(arguments[name], list) else arguments[name]
        if tensor is None:
            facts.add(f"{name} is absent")
        else:
            facts |= {f"{name} has rank {len(tensor.shape)}", *_of_extents(f"{name}.shape", tuple(tensor.shape))}
    for name, attr in signature.attrs.items():
        value = arguments[name]
        numbers = np.ravel(value).tolist() if attr.kind in (Kind.INT, Kind.INTS, Kind.SCALAR) else None
        if attr.inert or attr.chooses:
            continue
        if (
            numbers is not None
            and all(isinstance(n, int) for n in numbers)
            and (attr.kind is not Kind.SCALAR or not attr.probes)
        ):
            small = max(map(abs, numbers), default=0) <= _LARGEST_CHOICE or value == attr.default
            facts |= {f"{name} is {numbers}"} if small else _of_extents(name, numbers)
        elif attr.kind in (Kind.BOOL, Kind.STRING, Kind.DTYPE):
            facts.add(f"{name} is {value}")
        else:
            default = attr.default is not None and np.array_equal(np.float32(value), np.float32(attr.default))
            facts.add(f"{name} is {'' if default else 'not '}its default")
    return facts


def free_input(signature):
    """The first input that may hold any real number, if there is one."""
    read = signature.read_by(signature.output_names) - signature.constrained
    return next((each.name for each in signature.inputs if each.name in read and each.dtype == DtypeRule.KERNEL), None)


def facts_of(signature, arguments):
    """Of a call with its values."""
    facts, name = shape_facts(signature, arguments), free_input(signature)
    tensor = name and (arguments[name][0] if isinstance(arguments[name], list) else arguments[name])
    if tensor is not None and is_floating(tensor.dtype):
        values = np.real(values_of(tensor)).astype(np.float32)
        facts |= {f"{name} has {words}" for words, holds in VALUES.items() if holds(values)}
    return facts


@cache
def real_cases():
    """By kernel: the traced calls, the workloads of `bench`, and the cases that have the sizes of real models."""
    signatures, found = built_in_signatures(), {}
    paths = [*sorted(Path(__file__).with_name("traces").glob("*.yaml")), *sorted((SHIPPED / "bench").glob("*.yaml"))]
    cases = [case for path in paths for case in read_cases(path, signatures)]
    models = (case for name in signatures for case in written_cases(signatures[name], signatures))
    for case in (
        *cases,
        *(each for each in models if LARGE in each.tags and each.name.startswith(("gpt", "llama", "resnet"))),
    ):
        found.setdefault(case.kernel, []).append(case)
    return found


def _outlined(name, case):
    few = {
        key: replace(each, nnz=3, density=None) if isinstance(each, Generated) and (each.nnz or each.density) else each
        for key, each in case.inputs.items()
    }
    return Binder(
        SPECS[name], replace(case, inputs=few), usual_dtype(case.dtypes or SPECS[name].signature.dtypes), 0
    ).outlined()


def _kin(name):
    """Kernels with the same forms, whatever their tensors are called."""
    forms = SPECS[name].signature.forms
    return repr([(list(dict.fromkeys(form.shapes.values())), list(form.attrs.values())) for form in forms][:3])


@cache
def _by_kin():
    found = {}
    for name in real_cases():
        found.setdefault(_kin(name), []).append(name)
    return found


def real_calls(name):
    """The facts of each real call. A kernel that no model launched borrows the shapes of those with its forms."""
    signature = SPECS[name].signature
    if name in real_cases():
        return [shape_facts(signature, _outlined(name, case)) for case in real_cases()[name]]
    calls = []
    for other in _by_kin().get(_kin(name), []):
        names = dict(zip(SPECS[other].signature.forms[0].shapes, signature.forms[0].shapes, strict=False))
        fixed = dict(zip(SPECS[other].signature.forms[0].attrs, signature.forms[0].attrs, strict=False))
        for case in real_cases()[other][:20]:
            given = _outlined(other, case)
            inputs = {
                new: Generated(given[old].shape, nnz=3 if hasattr(given[old], "nnz") else None)
                for old, new in names.items()
                if hasattr(given.get(old), "shape") and new in signature.input_names
            }
            borrowed = replace(
                case,
                kernel=name,
                inputs=inputs,
                attrs={new: given[old] for old, new in fixed.items()},
                outputs=None,
                dtypes=None,
            )
            try:
                arguments = _outlined(name, borrowed)
                SPECS[name].validate(arguments)
            except Exception:
                continue
            calls.append(shape_facts(signature, arguments))
    return calls


def conjunctions(name, count, seed=0):
    """Each is a dtype, and three facts of one real call. If the dtype is one of the three, there are two others."""
    signature, calls, rng = SPECS[name].signature, real_calls(name), random.Random(f"{seed} {name}")
    dtypes = [each for each in TRAINED_IN if each in signature.dtypes] or signature.dtypes
    for _ in range(count if calls else 0):
        dtype, facts = rng.choice(dtypes), sorted(rng.choice(calls))
        if (free := free_input(signature)) and dtype in TRAINED_IN:
            facts.append(f"{free} has {rng.choice(list(VALUES))}")
        chosen = rng.sample([*facts, None], min(3, len(facts) + 1))
        yield dtype, frozenset(filter(None, chosen))
