"""The share of a kernel's conjunctions that the default check meets, and whether a fault behind one fails it."""

from functools import cache

import numpy as np

from phi_run.backends import Backend, InvalidArgument
from phi_run.backends.numpy import kernels
from phi_run.backends.tensors import values_of, with_values
from phi_run.conformance.files.case import LARGE, CannotHold, Series
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.suite import built_in_signatures, shipped_cases
from phi_run.conformance.judge.series import Steps
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS

from .conjunctions import facts_of, free_input, outlined, shape_facts


@cache
def default_cases(name):
    cases = shipped_cases([name], built_in_signatures())
    return [case for case in cases if LARGE not in case.tags and case.series is not Series.OVERFLOW]


def _shapes(name):
    """The cases whose first call is valid, has elements and wants every output, each with the facts of its shapes."""
    spec = SPECS[name]
    for case in (case for case in default_cases(name) if case.generated and not case.outputs):
        if not case.name.startswith(("empty-", "nnz-0", "all-values")):
            try:
                spec.validate(arguments := outlined(case))
            except InvalidArgument:
                continue
            yield case, shape_facts(spec.signature, arguments)


def missed(name, conjunctions):
    """Those that no call meets. Of a case's further calls, only those with another scalar are counted."""
    spec, cases = SPECS[name], list(_shapes(name))
    valued = f"{free_input(spec.signature)} has "

    @cache
    def measured(case, dtype):
        first = Binder(spec, case, dtype, 0).first()
        scalars = (each.arguments for each in Steps(Backend("any"), spec, case, first, 0, frozenset()).scalars())
        return [facts_of(spec.signature, each.values) for each in (first, *scalars)]

    def met(dtype, facts):
        shapes = {each for each in facts if not each.startswith(valued) or "rank" in each}
        fitting = (case for case, known in cases if shapes <= known and dtype in (case.dtypes or [dtype]))
        return any(shapes == facts or any(facts <= each for each in measured(case, dtype)) for case in fitting)

    return [each for each in conjunctions if not met(*each)]


def _spoilt(tensor):
    """Its last element is off by one, or by a sixteenth if that is more."""
    if tensor is None or isinstance(tensor, list):
        return tensor and [*tensor[:-1], _spoilt(tensor[-1])]
    values = np.array(values_of(tensor))
    last = values.reshape(-1)[-1:]
    last[...] = ~last if values.dtype == bool else last + (1 + abs(last) / 16).astype(values.dtype)
    return with_values(tensor, values)


def caught(name, dtype, facts):
    """Whether the default check fails a right kernel that spoils one element of each output where these facts hold."""
    spec = SPECS[name]
    right, backend = next(kernels({name: spec.prototype}))[1], Backend("spoilt")

    @backend.kernel(name, [dtype])
    def kernel(ctx, **arguments):
        wrong = facts <= facts_of(spec.signature, arguments)
        outputs = right(ctx, **arguments)
        with np.errstate(all="ignore"):
            spoilt = tuple(map(_spoilt, outputs)) if isinstance(outputs, tuple) else _spoilt(outputs)
        return spoilt if wrong else outputs

    likely = {case for case, known in _shapes(name) if {each for each in facts if " has " not in each} <= known}
    for case in sorted(default_cases(name), key=lambda case: case not in likely):
        try:
            if dtype in (case.dtypes or [dtype]) and Trial(backend, spec, case, dtype, Settings()).run().verdict.breaks:
                return True
        except CannotHold:
            continue
    return False
