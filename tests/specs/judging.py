"""A function under the shipped suite of its kernel, in this process."""

from functools import cache
from math import prod

import numpy as np

from phi_run.backends import Backend
from phi_run.backends.numpy import _output, kernels
from phi_run.backends.numpy.precision import widen
from phi_run.backends.plain import as_kernel
from phi_run.conformance.files.case import LARGE, CannotHold, Generated, Series
from phi_run.conformance.inputs.suite import built_in_signatures, shipped_cases
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message


def elements(case):
    """Of its largest input. A series of many calls counts as a large one."""
    sources = (item for each in case.inputs.values() for item in getattr(each, "items", [each]))
    shapes = [each.shape for each in sources if isinstance(each, Generated) and each.shape and each.nnz is None]
    entries = [each.nnz for each in case.inputs.values() if getattr(each, "nnz", None)]
    largest = max([*map(prod, [*shapes, case.attrs.get("shape", ())]), *entries])
    return largest + 50_000 * bool(case.repeat > 1 or (case.sweep and len(case.sweep.points) > 20))


def small(case):
    return elements(case) <= 2500


def of_values(case):
    """A small case of one kind of values."""
    return small(case) and case.generated and not case.name.startswith(("shape", "tail", "tile", "empty", "changed"))


@cache
def cases_of(name):
    """Without those that take gigabytes outside the emulator."""
    cases = shipped_cases([name], built_in_signatures())
    return [case for case in cases if LARGE not in case.tags and case.series is not Series.OVERFLOW]


def numpy_kernel(name):
    return next(kernels({name: SPECS[name].prototype}))[1]


def plain(name, function):
    """As `cpu:numpy` takes its own functions."""
    return np.errstate(all="ignore")(as_kernel(function, SPECS[name].prototype, widen, _output))


def failures(name, kernel, dtype, wanted=lambda case: True, seed=0, allow=frozenset(), forward=None):
    """The case and the message of each failure, cheap cases first. A gradient that repeats draws needs a `forward`."""
    backend = Backend("under-test")
    backend.kernel(name, [dtype])(kernel)
    link, partner = SPECS[name].gradient, None
    if link and any(SPECS[name].draws(form.attrs) for form in SPECS[name].signature.chosen):
        partner = SPECS[link.of.name]
        backend.kernel(partner.name, [dtype])(forward or numpy_kernel(partner.name))
    for case in sorted(filter(wanted, cases_of(name)), key=elements):
        if dtype in (case.dtypes or [dtype]):
            try:
                outcome = Trial(backend, SPECS[name], case, dtype, Settings(seed, allow=allow), partner=partner).run()
            except CannotHold:
                continue
            if outcome.verdict.breaks:
                yield case.name, message(outcome.finding)
