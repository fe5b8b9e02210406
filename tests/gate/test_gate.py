"""The default `phi-run check` catches every planted fault, and passes every right backend."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from .specimens import FAULTS, SPECIMENS, VARIANTS, FaultClass
from .trial import Trial

#: What runs without PHI_RUN_SWEEP, beside the first fault of each class.
QUICK_VARIANTS = ("plain-mv_grad", "needs-alignment", "splits-sums", "sets-numba-threads", "locked-scratch")
FIRST_FAULTS = {fault.fault: fault.name for fault in reversed(FAULTS)}


def each(specimens):
    sample = {*QUICK_VARIANTS, *FIRST_FAULTS.values()}
    marks = {each.name: () if each.name in sample else pytest.mark.sweep for each in specimens}
    return pytest.mark.parametrize(
        "specimen", [pytest.param(each, id=each.name, marks=marks[each.name]) for each in specimens]
    )


@pytest.fixture(scope="module")
def trial_of(request, tmp_path_factory):
    """Runs all the selected specimens at the first request, on every core, unless xdist already spreads the tests."""
    folder = tmp_path_factory.mktemp("gate")
    items = [item for item in request.session.items if "trial_of" in getattr(item, "fixturenames", ())]
    selected = [item.callspec.params["specimen"].name for item in items]

    def trial(specimen):
        if not (folder / specimen.name).exists():
            names = [specimen.name] if hasattr(request.config, "workerinput") else selected
            subprocess.run([sys.executable, Path(__file__).with_name("checks.py"), folder, *names], check=True)
        return Trial.read(folder / specimen.name)

    return trial


def test_no_specimen_hides_another_of_its_name():
    assert len(SPECIMENS) == len(FAULTS) + len(VARIANTS)


def test_every_class_has_faults_in_several_kernels():
    for fault_class in FaultClass:
        assert len({kernel for fault in FAULTS if fault.fault is fault_class for kernel in fault.kernels}) >= 4


@each(FAULTS)
def test_fault_is_caught(specimen, trial_of):
    trial = trial_of(specimen)
    assert trial.caught(specimen), trial.summary()
    assert any(re.search(specimen.says, row["message"]) for row in trial.broken), trial.summary()


@each(VARIANTS)
def test_right_backend_passes(specimen, trial_of):
    trial = trial_of(specimen)
    assert trial.passed(specimen), trial.summary()
