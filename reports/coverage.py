"""The lines that ran and those that never did: in a sentence, beside the source, and as LCOV."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from ..conformance.gate.coverage import indent
from ..conformance.judge.records import Covered

_RANGES_SHOWN, _CONDITION_WIDTH = 8, 70
_BRANCH = re.compile(r"[\s}]*((?:else |el)?if|else|case|default|for|while|except|catch)\b")


def source_of(file: Covered) -> list[str]:
    """Saved results hold none of the user's source, so it is read again. Nothing, if it has changed."""
    with suppress(OSError):
        path = Path(file.file)
        if path.is_file() and Covered.digest_of(source := path.read_bytes()) == file.digest:
            return source.decode(errors="replace").split("\n")
    return []


def _ranges(file: Covered) -> Iterator[tuple[int, int]]:
    for ran, numbers in groupby(sorted(file.ran + file.missed), set(file.ran).__contains__):
        numbers = list(numbers)
        yield from [] if ran else [(numbers[0], numbers[-1])]


def _condition(lines: list[str], number: int) -> str:
    """That of the branch which this line is in, by the indentation."""
    above = [
        at for at in range(number - 1) if lines[at].strip(" \t\r{") and indent(lines[at]) < indent(lines[number - 1])
    ]
    if not (above and (branch := _BRANCH.match(lines[above[-1]]))):
        return ""
    text = " ".join(" ".join(lines[above[-1] : number - 1]).split()).lstrip("} ")
    text = re.split(r"(?:(?<=\))|(?<=else)) ?\{|:$|: *#| //(?! *[\w(]+ *[=<>)])", text)[0]
    text = re.sub(rf"^{branch[1]} ?\(((?:[^()]|\([^()]*\))*)\)$", rf"{branch[1]} \1", text)
    return f" ({text[:_CONDITION_WIDTH]}{'...' * (len(text) > _CONDITION_WIDTH)})"


def sentence(file: Covered) -> str:
    lines, ranges = source_of(file), list(_ranges(file))
    shown = [
        f"{first}{f'-{last}' * (last > first)}{_condition(lines, first) if first <= len(lines) else ''}"
        for first, last in ranges[:_RANGES_SHOWN]
    ]
    never = f"; never ran: {', '.join(shown)}" * bool(shown)
    more = f", and {len(ranges) - len(shown)} more" * (len(ranges) > len(shown))
    return f"{file.file}: {len(file.ran):,} of {len(file.ran + file.missed):,} lines ran{never}{more}"


def marked(file: Covered) -> list[tuple[str, str]]:
    """Each line with "ran", "missed" or ""."""
    marks = dict.fromkeys(file.ran, "ran") | dict.fromkeys(file.missed, "missed")
    return [(line.rstrip().expandtabs(), marks.get(number, "")) for number, line in enumerate(source_of(file), 1)]


def to_lcov(files: Iterable[Covered]) -> str:
    """A line's count is 1 if it ran at all."""
    records = []
    for file in files:
        counts = sorted((dict.fromkeys(file.ran, 1) | dict.fromkeys(file.missed, 0)).items())
        records += ["TN:", f"SF:{' '.join(file.file.splitlines())}", *(f"DA:{number},{ran}" for number, ran in counts)]
        records += [f"LF:{len(counts)}", f"LH:{len(file.ran)}", "end_of_record"]
    return "".join(f"{line}\n" for line in records)
