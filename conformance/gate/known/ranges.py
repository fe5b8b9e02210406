"""The `inputs` of a known failure: the ranges in which a sweep is known to be wrong."""

from collections.abc import Sequence
from typing import Any

from ...files.yamlfile import Fields, number
from ...judge.profile import wrong_spans
from ...judge.records import Result

Ranges = tuple[tuple[str, str], ...]


def read_ranges(fields: Fields) -> Ranges:
    if "inputs" not in fields:
        return ()
    items, ranges = fields["inputs"] if isinstance(fields["inputs"], list) else [], []
    for ends in (item if isinstance(item, list) else [item] for item in items):
        reals = [each for each in (number(str(end)) for end in ends) if isinstance(each, int | float)]
        if len(reals) == len(ends) and (len(reals) == 1 or (len(reals) == 2 and reals[0] <= reals[1])):
            ranges.append((str(reals[0]), str(reals[-1])))
    if not items or len(ranges) < len(items):
        fields.refuse("inputs", "`inputs` is a list of values and of ranges [LOW, HIGH], such as [[4, inf], nan]")
    if fields.switch("skip"):
        fields.refuse("inputs", "`inputs` cannot go with `skip`; name the cases to skip")
    return tuple(ranges)


def written_ranges(ranges: Ranges) -> list[Any]:
    return [number(low) if low == high else [number(low), number(high)] for low, high in ranges]


def wrong_ranges(row: Result) -> Ranges:
    return tuple((str(number(low)), str(number(high))) for low, high in wrong_spans(row.bands))


def within(row: Result, ranges: Ranges) -> bool:
    """Whether the row is of a sweep that tried these inputs, and was wrong at no others."""

    def listed(span: Sequence[str]) -> bool:
        first, last = float(span[0]), float(span[-1])
        return any(span[0] == low == "nan" or float(low) <= first <= last <= float(high) for low, high in ranges)

    if spans := [band.wrong for band in row.bands if band.wrong]:
        return all(map(listed, spans))
    return row.tried == 1 << 16 or any(listed([band.input]) for band in row.bands)
