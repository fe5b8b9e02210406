"""A planted fault of each class fails with its line, in every run."""

import re
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import pytest

from phi_run.backends import Backend
from phi_run.backends.cuda import CudaLibrary
from phi_run.conformance.inputs.suite import built_in_signatures, shipped_cases
from phi_run.conformance.judge.overflow import Overflow
from phi_run.conformance.judge.records import Verdict
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message

pytestmark = pytest.mark.usefixtures("cuda_extra")
SOURCE = Path(__file__).with_name("faults.cu").read_text()
NAMES = re.findall(r"k\w+", SOURCE.partition("enum Fault {")[2].partition("}")[0])
LINES = {name: at for at, line in enumerate(SOURCE.splitlines(), 1) for name in line.partition("  // ")[2].split()}
SMALL, EMPTY, VAST = "shape-*", "empty-0x*", "overflow-rows-*"
#: The cases that must show each, and what the message says.
FAULTS = {
    "kReadsPast": (SMALL, "a read of 4 bytes out of bounds, at 0 bytes past the end of x"),
    "kWritesBefore": (SMALL, "a write of 4 bytes out of bounds, at 4 bytes before the start of out"),
    "kOverrunsShared": (SMALL, "0 bytes past the end of the shared array partial"),
    "kOverrunsLocal": (SMALL, "past the end of local memory"),
    "kMisaligned": ("offset-*", "is misaligned"),
    "kWritesInput": (SMALL, "changes an input, at byte 0 of x"),
    "kReadsUnwrittenShared": (SMALL, "reads the shared array partial where it was never written, and that reaches"),
    "kAddsToOutput": (SMALL, "reads out where it was never written, and that reaches byte 0 of out"),
    "kBranchesOnUnwritten": (SMALL, "reads the shared array partial where it was never written"),
    "kRacesInWarp": (SMALL, "a race within a warp"),
    "kRacesInBlock": (SMALL, "a race within a block"),
    "kRacesInGrid": (SMALL, "a race within the grid"),
    "kReadsRacingResult": (SMALL, "a race within the grid"),
    "kSkipsBarrier": (SMALL, "thread (48, 0, 0) does not reach this barrier"),
    "kReturnsEarly": (SMALL, "thread (41, 0, 0) does not reach this barrier; it has exited"),
    "kHalvesUnderBranch": (SMALL, "thread (32, 0, 0) does not reach this barrier; it has exited"),
    "kSkipsShuffle": (SMALL, "does not reach this warp-wide instruction"),
    "kSkipsWait": (SMALL, "before its cp.async is waited for"),
    "kEmptyLaunch": (EMPTY, "is empty: (0, 1, 1) blocks"),
    "kOversizedBlock": (SMALL, "(2048, 1, 1) threads in a block, where the most are 1024"),
    "kOversizedGrid": (SMALL, "65536, 1) blocks, where the most are"),
    "kTooMuchShared": (SMALL, "needs too much shared memory"),
    "kSignedOffset": (VAST, "bytes before the start of x"),
    "kUnsignedOffset": (VAST, "so an index or a count overflows"),
    "kNarrowCounter": (VAST, "a counter of 32 bits wraps"),
    "kNarrowCount": (VAST, "so an index or a count overflows"),
    "kCappedGrid": (VAST, "or the grid is too small"),
    "kZeroesWhatOthersAdd": (SMALL, "a race within the grid"),
    "kNarrowScope": (SMALL, "a race within the grid"),
    "kUsesFreed": (SMALL, "in memory that has been freed"),
    "kFreesTwice": (SMALL, "it frees an address in memory that has been freed"),
    "kClearsTooMuch": (SMALL, "by the host is out of bounds"),
}


@cache
def library():
    return CudaLibrary("faults.cu", emulated=True)


def outcomes(fault, glob, seed=0):
    backend = Backend("faults", device=library().device)

    @backend.kernel("mv", dtypes=["float32"])
    def mv(ctx, x, vec):
        out = ctx.empty(x.shape[0], x.dtype)
        library().mv(NAMES.index(fault), out, x, vec, *x.shape)
        return out

    for case in shipped_cases(["mv"], built_in_signatures()):
        if fnmatch(case.name, glob) and "float32" in (case.dtypes or ["float32"]):
            kind = Overflow if case.name.startswith("overflow") else Trial
            yield kind(backend, SPECS["mv"], case, "float32", Settings(seed)).run()


@pytest.mark.parametrize("glob", [SMALL, EMPTY, "offset-*", "overflow-*"])
def test_the_kernel_is_right_without_a_fault(glob):
    assert {outcome.verdict for outcome in outcomes("kNone", glob)} == {Verdict.PASS}


@pytest.mark.parametrize("fault", NAMES[1:])
def test_a_fault_fails_with_its_line(fault, sweep):
    glob, words = FAULTS[fault]
    for seed in range(10 if sweep else 1):
        said = [message(each.finding) for each in outcomes(fault, glob, seed) if each.verdict is Verdict.FAIL]
        assert any(words in each and f"faults.cu:{LINES[fault]}" in each for each in said), said
        on_the_host = re.search("Launch|Oversized|TooMuch|Frees", fault)
        assert on_the_host or re.search(r"block \(\d+, 0, 0\), thread \(\d+, 0, 0\)", said[0])
