"""Which lines of a backend's source count, and whether enough of them ran."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from ..judge.records import Covered, Environment

_NO_CODE = re.compile(r"[\s{}()\[\];,\\]*((else|do|try)\b[\s{]*)?(//.*)?$")
_EXCLUDED = re.compile(r"LCOV_EXCL_LINE|pragma: no cover")
_LEAVES = re.compile(r"\s*(raise|throw|PADDLE_THROW|PD_THROW|(std::|sys\.)?(abort|exit)|__trap|LOG\(FATAL)\b")
_REPORTS = re.compile(
    r"\s*(if\b.*\b(throw|PADDLE_THROW|PD_THROW)\b|(PADDLE_ENFORCE\w*|PD_CHECK|assert|V?LOG|CHECK\w*)\s*\()"
)


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _of_errors(lines: list[str]) -> Iterator[int]:
    """The places of the statements that check or report, and of the blocks that end in an error."""
    for at, line in enumerate(lines):
        if not (_LEAVES.match(line) or _REPORTS.match(line)):
            continue
        first = last = at
        while last + 1 < len(lines) and indent(lines[last + 1]) > indent(line):
            last += 1
        while _LEAVES.match(line) and first and (indent(lines[first - 1]) >= indent(line) > 0):
            first -= 1
        yield from range(first, last + 1)


def countable(source: str, numbers: Collection[int], ran: Collection[int]) -> set[int]:
    """Of the lines with code, those that are more than punctuation. An error's branch counts only if it ran."""
    lines = source.split("\n")
    excused = {*_of_errors(lines), *(at for at, line in enumerate(lines) if _EXCLUDED.search(line))}
    code = (number for number in numbers if 0 < number <= len(lines) and not _NO_CODE.match(lines[number - 1]))
    return {number for number in code if number in ran or number - 1 not in excused}


def united(files: Iterable[Covered]) -> tuple[Covered, ...]:
    """Of several runs."""
    found: dict[tuple[str, str, str], tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for each in files:
        ran, missed = found[each.backend, each.file, each.digest]
        ran.update(each.ran), missed.update(each.missed)  # type: ignore
    return tuple(Covered(*key, (*sorted(ran),), (*sorted(missed - ran),)) for key, (ran, missed) in found.items())


def too_little(environment: Environment) -> Iterator[str]:
    """A shard has searched only some kernels, so the merged run decides."""
    least = environment.min_coverage
    for backend in () if environment.shard else least:
        files = [each for each in environment.coverage if each.backend == backend]
        ran, lines = sum(len(each.ran) for each in files), sum(len(each.ran + each.missed) for each in files)
        if not lines:
            yield f"--min-coverage is not met, since no line of {backend} was measured"
        elif 100 * ran < least[backend] * lines:
            yield f"{ran:,} of {lines:,} lines of {backend} ran, which is under --min-coverage {least[backend]:g}"
