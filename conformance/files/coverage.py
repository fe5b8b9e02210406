"""What a trace says of the launches that it holds no values of."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from .yamlfile import Fields

NO_SPECIFICATION = "no specification"
NO_DTYPE = "not specified for "
#: How the words end in which `trace` says that the program did not reach its end, or a limit that the user set.
SO_FAR = "so this is the trace so far"
_LEFT_OUT = re.compile(r"# left out, (.*): ((?:\w+ \([\d,]+\)(?:, )?)+)")


@dataclass(frozen=True)
class Gap:
    """Launches of one kernel that cannot be judged, for one reason."""

    kernel: str
    launches: int
    reason: str
    dtype: str = ""
    #: Their case, if they have one.
    case: str = ""

    @property
    def unspecified(self) -> bool:
        """Whether nothing promises to judge them."""
        return self.reason == NO_SPECIFICATION or self.reason.startswith(NO_DTYPE)


@dataclass(frozen=True)
class Coverage:
    gaps: tuple[Gap, ...] = ()
    #: Other ways in which the trace holds less than was asked for.
    shortfalls: tuple[str, ...] = ()


def read_coverage(documents: Sequence[Fields], path: Path) -> Coverage:
    """From the key `trace`. A file of release 0.1 has only the comment that starts it."""
    found = [_coverage(each) for each in documents if "trace" in each] or list(_from_heading(path))
    return Coverage(
        tuple(gap for each in found for gap in each.gaps), tuple(text for each in found for text in each.shortfalls)
    )


def plain_coverage(coverage: Coverage) -> dict[str, Any]:
    gaps = [{key: value for key, value in vars(gap).items() if value} for gap in coverage.gaps]
    return {"gaps": gaps, "shortfalls": list(coverage.shortfalls)}


def _coverage(document: Fields) -> Coverage:
    fields = document.fields("trace")
    fields.only(["gaps", "shortfalls"])
    try:
        coverage = msgspec.convert(fields, Coverage)
    except msgspec.ValidationError as error:
        document.refuse("trace", f"`trace` is not as phi-run trace wrote it: {error}")
    if any(gap.launches < 1 for gap in coverage.gaps):
        fields.refuse("gaps", "a gap has at least 1 launch")
    return coverage


def _from_heading(path: Path) -> Iterator[Coverage]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for line in itertools.takewhile(lambda line: line.startswith("#"), map(str.rstrip, file)):
            if left := _LEFT_OUT.fullmatch(line):
                counted = re.findall(r"(\w+) \(([\d,]+)\)", left[2])
                yield Coverage(tuple(Gap(name, int(count.replace(",", "")), left[1]) for name, count in counted))
            elif line.endswith((SO_FAR, "the most that a trace holds")):
                yield Coverage(shortfalls=(line.removeprefix("# "),))
