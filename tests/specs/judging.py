"""A function under the shipped suite of its kernel, in this process."""

from functools import cache

import numpy as np

from phi_run.backends import Backend
from phi_run.backends.numpy import _output, kernels
from phi_run.backends.numpy.precision import widen
from phi_run.backends.plain import as_kernel
from phi_run.conformance.files.case import LARGE, CannotHold
from phi_run.conformance.inputs.suite import built_in_signatures, shipped_cases
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message

COSTLY = ("million", "long", "race", "dominant", "tail", "tile", "launch", "every")


@cache
def cases_of(name):
    return [case for case in shipped_cases([name], built_in_signatures()) if LARGE not in case.tags]


def numpy_kernel(name):
    return next(kernels({name: SPECS[name].prototype}))[1]


def plain(name, function):
    """As `cpu:numpy` takes its own functions."""
    return np.errstate(all="ignore")(as_kernel(function, SPECS[name].prototype, widen, _output))


def failures(name, kernel, dtype, wanted=lambda case: True, seed=0):
    """The case and the message of each failure, cheap cases first."""
    backend = Backend("under-test")
    backend.kernel(name, [dtype])(kernel)
    for case in sorted(filter(wanted, cases_of(name)), key=lambda case: case.name.startswith(COSTLY)):
        if dtype in (case.dtypes or [dtype]):
            try:
                outcome = Trial(backend, SPECS[name], case, dtype, Settings(seed)).run()
            except CannotHold:
                continue
            if outcome.verdict.breaks:
                yield case.name, message(outcome.finding)
