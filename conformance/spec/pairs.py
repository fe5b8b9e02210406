"""A few calls in which every two settings meet, for what the covering design cannot vary, such as a head's size."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any


def in_pairs(*settings: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    """Rows with one value of each setting. Any two values of two settings are together in some row."""
    cells = [[(column, at) for at in range(len(values))] for column, values in enumerate(settings)]
    apart = {frozenset(pair) for one, other in combinations(cells, 2) for pair in product(one, other)}
    # The longest settings first, since they decide the count of rows.
    cells.sort(key=len, reverse=True)
    firsts = (pair for one, other in combinations(cells, 2) for pair in product(one, other))
    for turn, first in enumerate(pair for pair in firsts if frozenset(pair) in apart):
        row = list(first)
        for own in (own for own in cells if own[0][0] not in dict(first)):
            # Ties go round, so that no value is the usual one.
            order = own[turn % len(own) :] + own[: turn % len(own)]
            row.append(max(order, key=lambda cell: sum(frozenset((cell, each)) in apart for each in row)))
        apart -= set(map(frozenset, combinations(row, 2)))
        yield tuple(settings[column][at] for column, at in sorted(row))
