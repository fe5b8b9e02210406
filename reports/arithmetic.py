"""What a summary says of deliberate arithmetic: what was declared, and what would make failures pass."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from textwrap import shorten

from ..conformance.judge.records import Result
from ..conformance.numerics.allowances import allowances, enough_for, flag_text


def _by_kernel(rows: Iterable[Result], text: Callable[[Sequence[Result]], str]) -> Iterator[tuple[str, str]]:
    """Each `text` of some kernel and dtype, with those that have it."""
    groups: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for row in rows:
        groups[row.backend, row.dtype, row.kernel].append(row)
    named: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for (backend, dtype, kernel), alike in sorted(groups.items()):
        named[text(alike), backend, dtype].append(kernel)
    for (words, backend, dtype), kernels in named.items():
        if words:
            yield words, f"{shorten(', '.join(kernels), 200)} in {dtype} on {backend}"


def _enough(failed: Sequence[Result]) -> str:
    options = {tuple(allowances(text.split(",")) for text in row.passes_with) for row in failed}
    return flag_text(enough_for(options)) if all(options) else ""


def arithmetic_notes(rows: Sequence[Result]) -> Iterator[str]:
    for flag, which in _by_kernel((row for row in rows if row.verdict.breaks), _enough):
        yield f"every failure of {which} passes with --allow {flag}"
    for flag, which in _by_kernel((row for row in rows if row.declared), lambda alike: alike[0].declared):
        yield f"{flag} is declared for {which}"
    for _, which in _by_kernel((row for row in rows if row.paired), lambda _: "paired"):
        yield f"what one kernel leaves for another is not in PHI's form, so the pair was judged together: {which}"
