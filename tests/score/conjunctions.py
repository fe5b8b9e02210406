"""Facts of a call, in a kernel author's terms, and random conjunctions of those that hold of real calls.

Nothing here comes from the design that it scores.
"""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from phi_run.backends import InvalidArgument
from phi_run.backends.dtypes import is_floating
from phi_run.backends.errors import UsageError
from phi_run.backends.prototype import DtypeRule, Kind
from phi_run.backends.tensors import values_of
from phi_run.cases import SHIPPED
from phi_run.conformance.files.case import LARGE, Case, Generated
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
#: A call that was traced in float32 is made in any of these under mixed precision.
TRAINED_IN = ("float32", "float16", "bfloat16")
# A whole number past this is a size, such as a count of groups, and has an extent's facts in place of its value.
_LARGEST_CHOICE = 3
_MODELS = ("gpt", "llama", "resnet")
_BORROWED = 10


def _of_extents(name, extents):
    places = [*enumerate(extents), (-1, extents[-1])] if extents else []
    return {f"{name}[{at}] {words}" for at, n in places for words, holds in EXTENTS.items() if holds(n)}


def _of_attribute(name, attr, value):
    if attr.kind in (Kind.BOOL, Kind.STRING, Kind.DTYPE):
        return {f"{name} is {value}"}
    numbers = np.ravel(value).tolist()
    default = attr.default is not None and np.array_equal(np.float32(numbers), np.float32(np.ravel(attr.default)))
    if attr.kind in (Kind.INT, Kind.INTS) or (attr.kind is Kind.SCALAR and not attr.probes):
        choice = default or max(map(abs, numbers), default=0) <= _LARGEST_CHOICE
        return {f"{name} is {numbers}"} if choice else _of_extents(name, numbers)
    # No suite can try every real number.
    return {f"{name} is {'' if default else 'not '}its default"}


def _first(tensor):
    return tensor[0] if isinstance(tensor, list) else tensor


def shape_facts(signature, arguments):
    facts = set()
    for name in signature.input_names:
        if (tensor := _first(arguments[name])) is None:
            facts.add(f"{name} is absent")
        else:
            facts |= {f"{name} has rank {len(tensor.shape)}", *_of_extents(f"{name}.shape", tuple(tensor.shape))}
    attrs = ((name, attr) for name, attr in signature.attrs.items() if not attr.inert)
    return facts.union(*(_of_attribute(name, attr, arguments[name]) for name, attr in attrs))


def free_input(signature):
    """The first input that may hold any real number, if there is one."""
    read = signature.read_by(signature.output_names) - signature.constrained
    return next((each.name for each in signature.inputs if each.name in read and each.dtype == DtypeRule.KERNEL), None)


def facts_of(signature, arguments):
    """Of a call with its values."""
    facts, name = shape_facts(signature, arguments), free_input(signature)
    tensor = name and _first(arguments[name])
    if tensor is not None and is_floating(tensor.dtype):
        with np.errstate(all="ignore"):
            values = np.real(values_of(tensor)).astype(np.float32)
            facts |= {f"{name} has {words}" for words, holds in VALUES.items() if holds(values)}
    return facts


@cache
def real_cases():
    """By kernel: the traced calls, the workloads of `bench`, and the cases that have the sizes of real models."""
    signatures, found = built_in_signatures(), {}
    paths = [*sorted(Path(__file__).with_name("traces").glob("*.yaml")), *sorted((SHIPPED / "bench").glob("*.yaml"))]
    cases = [case for path in paths for case in read_cases(path, signatures)]
    written = (case for name in signatures for case in written_cases(signatures[name], signatures))
    for case in (*cases, *(each for each in written if LARGE in each.tags and each.name.startswith(_MODELS))):
        found.setdefault(case.kernel, []).append(case)
    return found


def outlined(case):
    """Its arguments, with few sparse entries and no values."""
    spec = SPECS[case.kernel]
    sparse = (name for name, each in case.inputs.items() if getattr(each, "nnz", 0) or getattr(each, "density", 0))
    few = {name: replace(case.inputs[name], nnz=min(case.inputs[name].nnz or 1, 3), density=None) for name in sparse}
    dtype = usual_dtype(case.dtypes or spec.signature.dtypes)
    return Binder(spec, replace(case, inputs={**case.inputs, **few}), dtype, 0).outlined()


def _kin(name):
    """The same for kernels whose first forms differ only in the names of their tensors and attributes."""
    forms = SPECS[name].signature.forms[:3]
    return repr([(list(dict.fromkeys(form.shapes.values())), list(form.attrs.values())) for form in forms])


@cache
def _lenders():
    found = {}
    for name in real_cases():
        found.setdefault(_kin(name), []).append(name)
    return found


def _borrowed(name, case):
    """The shapes and axes of another kernel's call, if this kernel takes them."""
    signature, given = SPECS[name].signature, outlined(case)
    theirs, mine = SPECS[case.kernel].signature.forms[0], signature.forms[0]
    by_text = {text: given.get(old) for old, text in reversed(theirs.shapes.items())}
    tensors = {new: by_text[text] for new, text in mine.shapes.items() if new in signature.input_names}
    inputs = {new: Generated(each.shape) for new, each in tensors.items() if isinstance(each, np.ndarray)}
    attrs = {new: given[old] for old, new in zip(theirs.attrs, mine.attrs, strict=True)}
    with suppress(InvalidArgument, UsageError):
        if inputs and SPECS[name].validate(arguments := outlined(Case(name, case.name, inputs, attrs))):
            yield TRAINED_IN, shape_facts(signature, arguments)


def real_calls(name):
    """The dtypes and facts of each real call. A kernel that no model launched borrows those of its kin."""
    signature = SPECS[name].signature
    if name not in real_cases():
        cases = [case for other in _lenders().get(_kin(name), []) for case in real_cases()[other]]
        chosen = random.Random(name).sample(cases, min(len(cases), _BORROWED))
        return [call for case in chosen for call in _borrowed(name, case)]
    calls = ((case.dtypes or TRAINED_IN, shape_facts(signature, outlined(case))) for case in real_cases()[name])
    return [(TRAINED_IN if "float32" in dtypes else dtypes, facts) for dtypes, facts in calls]


def conjunctions(name, count, seed=0):
    """Each is a dtype and three facts of one real call. The dtype may be drawn as one of the three."""
    signature, calls, chance = SPECS[name].signature, real_calls(name), random.Random(f"{seed} {name}")
    for _ in range(count if calls else 0):
        dtypes, facts = chance.choice(calls)
        dtype = chance.choice([each for each in dtypes if each in signature.dtypes] or [signature.dtypes[-1]])
        facts = sorted(facts)
        if (free := free_input(signature)) and dtype in TRAINED_IN:
            facts.append(f"{free} has {chance.choice(list(VALUES))}")
        yield dtype, frozenset(filter(None, chance.sample([*facts, None], min(3, len(facts) + 1))))
