"""Decoding and comparing padded sequences."""

import numpy as np

Array = np.ndarray


def gather_tree(ids: Array, parents: Array) -> Array:
    out, rows, beams = np.empty_like(ids), np.arange(ids.shape[1])[:, None], np.arange(ids.shape[2])
    for t in reversed(range(len(ids))):
        out[t], beams = ids[t, rows, beams], parents[t, rows, beams]
    return out


def edit_distance(
    hyps: Array, refs: Array, hypslength: Array, refslength: Array, normalized: bool
) -> tuple[Array, ...]:
    """A column for each word of refs, with each cell less its row's number, so that a deletion costs nothing."""
    column, out = np.zeros((len(hyps), hyps.shape[1] + 1), np.int64), hypslength.copy()
    for count, word in enumerate(refs.T, 1):
        column[:, 1:], column[:, 0] = np.minimum(column[:, 1:] + 1, column[:, :-1] - (hyps == word[:, None])), count
        column = np.minimum.accumulate(column, 1)
        out = np.where(refslength == count, column[np.arange(len(hyps)), hypslength] + hypslength, out)
    return np.array([len(hyps)]), (out / refslength if normalized else out)[:, None]


def viterbi_decode(input: Array, transition: Array, length: Array, include_bos_eos_tag: bool) -> tuple[Array, Array]:
    """From the end: `ahead` is the best score of the rest of a sequence, from each tag."""
    start, stop = transition[[-1, -2]] if include_bos_eos_tag else np.zeros((2, len(transition)), input.dtype)
    ahead, following = np.zeros_like(input[:, 0]), []
    for t in reversed(range(length.max())):
        options = transition + ahead[:, None]
        following.append(options.argmax(2))
        ahead = input[:, t] + np.where((t >= length - 1)[:, None], stop, options.max(2))
    path = [(ahead + start).argmax(1)]
    for choice in following[:0:-1]:
        path.append(choice[np.arange(len(input)), path[-1]])
    return (ahead + start).max(1), np.stack(path, 1) * (np.arange(len(path)) < length[:, None])
