"""Findings, in a kernel author's words."""

from collections.abc import Mapping
from typing import Any

from ..conformance.claims.findings import Finding, Sign

_WORDS = {
    Sign.COUNT: "returned {0}; it must return ({1})",
    Sign.MISSING: "{0} was wanted, but None was returned",
    Sign.UNWANTED: "{0} was not wanted, so it must be None",
    Sign.NOT_AN_ARRAY: "{0} is {1}, not an array on {2}",
    Sign.NOT_BARE: "a single output is returned bare",
    Sign.NOT_A_LIST: "{0} must be a list of {1} arrays",
    Sign.LAYOUT: "{0} is a {1} tensor, not a {2} one",
    Sign.SHAPE: "{0} has shape {1}, not {2}",
    Sign.DTYPE: "{0} has dtype {1}, not {2}",
    Sign.INDEX_DTYPE: "{0} has dtype {1}, not the input's {2}",
    Sign.MALFORMED: "{0}{1}",
    Sign.MALFORMED_CASE: "{0} cannot match the case file, where it{1}",
    Sign.SPARSE_DIMS: "{0} has {1} sparse dims, not {2}",
    Sign.NNZ: "{0} has {1} entries, not {2}; every stored entry counts, repeats and explicit zeros too",
    Sign.REORDERED: "{0} has entry {1} at {2}, not at {3}: it must keep the input's order",
    Sign.UNSORTED: "{0} has entry {1} at {2}, not at {3}: sorted input must give sorted output",
    Sign.EXTRA_ENTRY: "{0} has an entry at {1} that should not be there",
    Sign.ABSENT_ENTRY: "{0} has no entry at {1}",
    Sign.REPEATS: "{0} has the right cells, but repeats the wrong ones",
    Sign.PATTERN: "entries missing: {0}, extra: {1}",
    Sign.UNCOALESCED: "{0} is out of order or repeats a cell, though the input is coalesced",
    Sign.NO_FILE: "{0} is missing",
    Sign.FILE_SIZE: "{0} is {1}: it has {2:,} bytes, not {3}",
    Sign.OVERRUN: "wrote {0} bytes {1} {2}",
    Sign.OVERRUN_FAR: "wrote at least {0} bytes {1} {2}",
    Sign.SCRATCH: "it is a buffer of {0} bytes that was not returned",
    Sign.MODIFIED: "{0} was modified",
    Sign.MODIFIED_AT: "{0} was modified: {1} of {2} elements changed, first {0}{3}",
    Sign.MODIFIED_BETWEEN: "{0} was modified: memory between its strided elements was written",
    Sign.RESHAPED: "{0} was modified: its shape became {1}",
    Sign.ALIASES_INPUT: "{0} shares memory with the input {1}",
    Sign.ALIASES_OUTPUT: "{0} and {1} share memory",
    Sign.ALIASES_ITSELF: "elements of {0} share memory: it is a broadcast view",
    Sign.NOT_A_VIEW: "{0} must be a view of {1}, and does not lie within its memory",
    Sign.MISLAID: "{0} must have the strides {1}, {2} bytes into memory from ctx.empty, and write nothing else there",
    Sign.ALIASES_EARLIER: "{0} shares memory with the {1} of the call before",
    Sign.MONITORED: "{1}",
    Sign.UNREACHED: (
        "the first and last blocks get no further than element {1:,} of {0}, which has {2:,}{3}; "
        "in a smaller call they reach its end, so an index or a count overflows, or the grid is too small"
    ),
    Sign.RAISED: "raised {0}: {1}",
    Sign.RETURNED: "returned",
    Sign.MUST_RAISE: "it must raise {0}",
    Sign.LACKS_TEXT: "the message lacks {0!r}",
    Sign.EXITED: "the kernel called exit({0!r})",
    Sign.TOLD: "{0}",
    Sign.VALUE: "{0}{1}{2}: got {3}, expected {4}, bound {5}; {6} of {7} elements are off",
    Sign.BROKEN: "{0} is wrong: {1}; that fails at {2}, and in {3} of {4} places in all",
    Sign.RESIDUAL: "{0} is wrong: the norm of ({1})[{2}] is {3}, bound {4}; {5} of {6} such norms are off",
    Sign.INPUTS: "there {0}",
    Sign.UNDECIDED: (
        "{0} is within the bound, but zeros would be too: rounding may move it by {1:.3g}, and it is only "
        "{2:.3g}; try a shorter sum, better conditioned inputs or a wider dtype"
    ),
    Sign.FORBIDDEN: "{0}{1} is {2}, which this distribution never gives",
    Sign.DISTRIBUTION: "{1:.2%} of {0} is at most {2:.6g}, where {3:.2%} should be",
    Sign.CORRELATED: "{0} is not independent: elements that are {1} apart have a correlation of {2:.2f}",
    Sign.UNREPEATABLE: "{0} changes from call to call, though the seed is fixed",
    Sign.REPEATED: "{0} is the same in a second call, though no seed is fixed",
    Sign.SEED_IGNORED: "{0} is the same for another {1}",
    Sign.UNWRITTEN: "{0} was never written",
    Sign.UNWRITTEN_MANY: "{0} was never written, nor were {1} more",
    Sign.STALE: "{0} is stale: it is the result of the call before",
    Sign.UNINITIALISED: (
        "it depends on uninitialised memory: an output is added to but not zeroed, or a read is out of bounds"
    ),
    Sign.FLAKY: "wrong in {0} runs of {1}",
    Sign.CASE_FILE: "the reference agrees with the kernel here, so look at the expected value in the case file",
    Sign.BOOL: "a bool must be stored as 0 or 1",
    Sign.SATURATES: "it saturates, where integers must wrap",
    Sign.HELD_BY: "every wrong element is a number that {0} holds",
    Sign.NOT_IEEE: "NaN and infinity must appear where IEEE 754 puts them",
    Sign.MAKES_NAN: "no term of this element makes a NaN",
    Sign.ZERO: "every wrong element is 0",
    Sign.SIGN_OF_ZERO: "a value that is only moved must keep its sign, also if it is zero",
    Sign.CONJUGATED: "the result is conjugated",
    Sign.SCALED: "the wrong elements are {0:.6g} times the expected",
    Sign.APPLIED_TWICE: "the wrong elements are {0:.4g} times the expected, as if {1} was applied once too often",
    Sign.NOT_APPLIED: "the wrong elements are {0:.4g} times the expected, as if {1} was not applied",
    Sign.LEFT_OUT: "the error is what leaving out terms {0} to {1} of {2} would give",
    Sign.ADDED_TWICE: "the error is what adding terms {0} to {1} of {2} twice would give",
    Sign.TRUNCATED: "the error is what rounding toward zero, not to nearest, would give",
    Sign.TIE: "a tie must round to even",
    Sign.ACCUMULATED_IN: "the error is what accumulating in {0} would give",
    Sign.COMPUTED_IN: "the error is what computing in {0} would give",
    Sign.ROUNDED_INPUTS: "the result is what rounding the inputs to {0} would give",
    Sign.ALLOWED: "passes with --allow {0}",
    Sign.PRIVATE: "{0} was given the {1} that the backend's own {2} saved, in a form that is not PHI's",
    Sign.OTHER_ATTR: "the result is what {0}={1} would give",
    Sign.DROPPED_INPUT: "the result is what it would be without {0}",
    Sign.MISTAKE: "the result is what it would be if {0}",
    Sign.FURTHER_CALL: "on a further call, with {0} values in the same buffers",
    Sign.STRIDED: "only with strided views: {0}",
    Sign.SWEPT: "the first call that fails is where {0}",
    Sign.PIECE: "that count is of the first wrong piece, {0} to {1} along axis {2}",
    Sign.FILES: "its files are {0}*",
    Sign.OFFSET: (
        "only at these offsets in bytes from a 64-byte boundary: {0}; "
        "if the kernels need aligned memory, declare Backend(alignment=N)"
    ),
    Sign.THREADS: "with ctx.threads = {0}",
    Sign.SHARED: "with one tensor passed as {0}",
    Sign.AFTER_SHARED: "after a call of the same shapes with one tensor passed as {0}",
    Sign.AFTER_OTHER: "after a call in the same buffers that differed only in this: {0}",
    Sign.AFTER_CHANGE: "only after one element of {0} was changed in place",
    Sign.CONCURRENT: "only while other threads call the kernel, though the backend declares thread_safe=True",
    Sign.AFTER_TIMING: (
        "right at first, and wrong only after timing began, with new values in the same buffers; "
        "does it reuse an earlier result, or skip work?"
    ),
    Sign.PREPARED: "{0} is ready before the kernel is called; move its work out of `prepare`, which is not timed",
    Sign.WRITTEN_LATE: (
        "{0} is written after the kernel has returned, by `finish` or by another thread, which is not timed; "
        "finish the work in the kernel"
    ),
    Sign.READS_LATE: (
        "{0} is computed from the inputs after the kernel has returned, by `finish`, a lazy value or another thread, "
        "which is not timed; finish the work in the kernel"
    ),
    Sign.ONLY_COPIES: "the kernel only copies its inputs; move its work out of `finish`, which is not timed",
    Sign.UNREACHABLE: (
        "{0:.3g} µs is a time that this machine cannot reach: the call must move {1:,} bytes, which would be "
        "{2:,.0f} GB/s, and the most measured is {3:,.0f} GB/s; is its work done outside the timed call?"
    ),
}
# These go with any fault, so they do not tell one from another.
_INCIDENTAL = (Sign.VALUE, Sign.INPUTS, Sign.FURTHER_CALL, Sign.SWEPT, Sign.PIECE, Sign.FILES)
# The first fact of these tells one fault from another.
_NAMED = (Sign.RAISED, Sign.MONITORED)


def _fact(fact: Any) -> Any:
    if isinstance(fact, Mapping):
        return ", ".join(f"{name} is {value}" for name, value in fact.items())
    return list(fact) if isinstance(fact, tuple) else fact


def message(finding: Finding) -> str:
    return "; ".join(_WORDS[clue.sign].format(*map(_fact, clue.facts)) for clue in finding.clues)


def diagnosis(finding: Finding) -> tuple[str, ...]:
    """What is the same in the findings of one fault: the signs, and the type of an error."""
    clues = (clue for clue in finding.clues if clue.sign not in _INCIDENTAL)
    return tuple(f"{clue.sign} {clue.facts[0]}" if clue.sign in _NAMED else clue.sign.value for clue in clues)
