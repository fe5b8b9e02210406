"""Honest orders of summation. Each overrides the dense `total` and the sparse `scatter`."""

import numpy as np

from .honest.entries import rank_in_run


def running(terms):
    """Column sums taken strictly from the first row to the last, which `sum` does not promise."""
    if len(terms) == 0:
        return np.zeros(terms.shape[1:], terms.dtype)
    return np.add.accumulate(terms, axis=0, dtype=terms.dtype)[-1]


def block_sums(terms, size):
    """The running sums of each `size` rows."""
    size = max(min(size, len(terms)), 1)
    padded = np.concatenate([terms, np.zeros((-len(terms) % size, terms.shape[1]), terms.dtype)])
    return running(padded.reshape(len(padded) // size, size, terms.shape[1]).swapaxes(0, 1))


def merge_runs(terms, targets, size):
    """Sum each `size` neighbours that have one target."""
    starts = np.flatnonzero(rank_in_run(targets) % size == 0)
    return np.add.reduceat(terms, starts, axis=0), targets[starts]


class Sequential:
    def total(self, terms):
        return running(terms)


class Reversed:
    def total(self, terms):
        return running(terms[::-1])

    def scatter(self, terms, targets, count):
        return super().scatter(terms[::-1], targets[::-1], count)


class Pairwise:
    def total(self, terms):
        while len(terms) > 2:
            terms = block_sums(terms, 2)
        return running(terms)

    def scatter(self, terms, targets, count):
        order = np.argsort(targets, kind="stable")
        terms, targets = terms[order], targets[order]
        while (targets[1:] == targets[:-1]).any():
            terms, targets = merge_runs(terms, targets, 2)
        return super().scatter(terms, targets, count)


class Blocked:
    def total(self, terms):
        return running(block_sums(terms, 96))

    def scatter(self, terms, targets, count):
        return super().scatter(*merge_runs(terms, targets, 32), count)


class Atomics:
    """Terms arrive in another order on every call."""

    scheduler = np.random.default_rng()

    def total(self, terms):
        return running(terms[self.scheduler.permutation(len(terms))])

    def scatter(self, terms, targets, count):
        order = self.scheduler.permutation(len(terms))
        return super().scatter(terms[order], targets[order], count)


class Float64Accumulator:
    def widen(self, array):
        return array.astype({"i": np.int64, "u": np.int64, "c": np.complex128}.get(array.dtype.kind, np.float64))
