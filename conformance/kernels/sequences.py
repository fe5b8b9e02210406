"""Decoding and comparing padded sequences."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language import *


@dataclass(frozen=True)
class Lengths(Domain):
    """From `least` up to an extent of another input, less `spare`. Many sequences are full."""

    of: str
    axis: int
    least: int = 0
    spare: int = 0
    indexes: bool = False  # type: ignore

    def _most(self, arguments: Mapping[str, Any]) -> int:
        shape = arguments[self.of].shape
        return shape[self.axis] - self.spare if self.axis < len(shape) else 0

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        most = max(self._most(arguments), self.least)
        lengths = rng.integers(self.least, most, drawn.shape, endpoint=True)
        return np.where(rng.random(drawn.shape) < 0.3, most, lengths)

    def refuses(self, dtype: np.dtype) -> bool:
        return True

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        for length in array[(array < self.least) | (array > self._most(arguments))]:
            raise InvalidArgument(f"{name} holds {length}, outside {self.least} to {self._most(arguments)}")


def required(**tensors: Any) -> None:
    for name in (name for name, tensor in tensors.items() if tensor is None):
        raise InvalidArgument(f"{name} is needed, since sequences that a LoD divides are not specified")


_BEAMS = Family("t b k, t b k -> t b k", work=lambda ids: 20 * len(ids))


@kernel(_BEAMS, ("int32", "int64"), parents=(Index("ids", 2), DtypeRule.KERNEL))
def gather_tree(ids: Value, parents: Value) -> Value:
    """Each beam of the last step is followed back through parents, and takes the id of its ancestor at each step."""
    beams = np.empty(ids.shape, np.int64)
    beams[-1:] = np.arange(ids.shape[2])
    for t in range(ids.shape[0] - 1, 0, -1):
        beams[t - 1] = np.take_along_axis(parents.array[t], beams[t], 1)
    return ids.moved(lambda array: np.take_along_axis(array, beams, 2))


def _distance_shapes(hyps: Any, refs: Any, hypslength: Any, refslength: Any, normalized: bool) -> dict[str, Shape]:
    required(hypslength=hypslength, refslength=refslength)
    if hyps.ndim != 2 or refs.ndim != 2 or len(hyps) != len(refs):
        raise InvalidArgument(f"hyps and refs must be [batch, length], not {list(hyps.shape)} and {list(refs.shape)}")
    return {"hypslength": (len(hyps),), "refslength": (len(hyps),), "sequencenum": (1,), "out": (len(hyps), 1)}


_PAIRS = Family(
    _distance_shapes,
    Form({"hyps": "b m", "refs": "b n", "hypslength": "b", "refslength": "b"}),
    work=lambda hyps, refs: hyps.shape[1] * (20 + refs.size // 4),
)
_WORDS = (Among((0, 1, 2, 2**40)), "int64")
_DISTANCE_TRAITS: dict[str, Any] = {
    **{"hyps": _WORDS, "refs": _WORDS, "sequencenum": "int64", "hypslength": (Lengths("hyps", 1), "int64")},
    "refslength": (When("normalized", Lengths("refs", 1, least=1), Lengths("refs", 1)), "int64"),
}


@kernel(_PAIRS, ["float32"], "sequencenum out", **_DISTANCE_TRAITS)
def edit_distance(
    hyps: Value, refs: Value, hypslength: Value | None, refslength: Value | None, normalized: bool = False
) -> tuple[Value, Value]:
    """The Levenshtein distance of each pair, over the length of its ref if `normalized`, and the count of pairs."""
    assert hypslength is not None and refslength is not None
    columns = np.arange(refs.shape[1] + 1)
    row = np.tile(columns, (refs.shape[0], 1))
    for at, word in enumerate(hyps.array.T):
        new = np.column_stack([row[:, 0] + 1, np.minimum(row[:, 1:] + 1, row[:, :-1] + (refs.array != word[:, None]))])
        row = np.where(at < hypslength.array[:, None], np.minimum.accumulate(new - columns, 1) + columns, row)
    distance = value(np.take_along_axis(row, refslength.array[:, None], 1) * 1.0)
    return verbatim(np.array([len(row)])), distance / (refslength.array[:, None] * 1.0) if normalized else distance


def _path_shapes(input: Any, length: Any, include_bos_eos_tag: bool) -> dict[str, Shape]:
    if input.ndim != 3 or not input.size or input.shape[2] < 2 * include_bos_eos_tag:
        raise InvalidArgument(f"input must be [batch, steps, tags], with any start and stop, not {list(input.shape)}")
    batch, _, tags = input.shape
    return {
        "transition": (tags, tags),
        "length": (batch,),
        "scores": (batch,),
        "path": (batch, int(length.max(initial=0))),
    }


_TAGGING = Family(
    _path_shapes, Form({"input": "b t n"}), work=lambda input: input.shape[1] * 60 + input.size * input.shape[2] // 4
)


@kernel(_TAGGING, REAL, "scores path", length=(Lengths("input", 1, least=1), "int64"), path="int64")
def viterbi_decode(
    input: Value, transition: Value, length: Value, include_bos_eos_tag: bool = True
) -> tuple[Value, Claim]:
    """The best sum of input[t, tag] and transition[previous, tag] over each sequence, and any path that has it.

    Past its length a path is 0. With `include_bos_eos_tag`, the last row of transition scores the first tag, and the
    row before that the last tag. A sequence with NaN or +∞, or whose best sum may overflow, may have any score
    and any tags.
    """
    moves, steps = transition.numbers, np.arange(length.array.max())
    live, last, rows = steps < length.array[:, None], steps == length.array[:, None] - 1, np.arange(input.shape[0])
    parts = [np.where(live[..., None], input.numbers[:, : len(steps)], 0)]
    parts += [
        np.where(at[..., None], moves[row], 0) for at, row in [(steps == 0, -1), (last, -2)][: 2 * include_bos_eos_tag]
    ]
    gains, sizes = sum(parts[1:], parts[0]), sum(map(np.abs, parts[1:]), np.abs(parts[0]))
    best, choices = gains[:, 0], []
    for t in steps[1:]:
        options = best[:, :, None] + moves
        choices.append(np.where(live[:, t, None], options.argmax(1), np.arange(len(moves))))
        best = np.where(live[:, t, None], options.max(1) + gains[:, t], best)
    tags = [best.argmax(1)]
    for choice in reversed(choices):
        tags.append(choice[rows, tags[-1]])
    example, scores = np.where(live, np.stack(tags[::-1], 1), 0), best.max(1)

    def along_path(path: np.ndarray, emitted: np.ndarray, moved: np.ndarray) -> np.ndarray:
        path = path.clip(0, len(moves) - 1)
        return emitted[rows[:, None], steps, path].sum(1) + moved[path[:, :-1], path[:, 1:]].sum(1, where=live[:, 1:])

    size, rules = along_path(example, sizes, abs(moves)), arithmetic()
    share = (rules.roundings(2 * length.array) + 2) * max(rules.roundoff, rules.running.roundoff)
    wild = (
        ~(size < rules.working.largest / 4) | ~(gains < rules.working.largest / 4).all((1, 2)) | ~(moves < np.inf).all()
    )
    least = 2 * length.array * rules.accumulator.smallest_normal

    def is_best(path: np.ndarray) -> np.ndarray:
        room = 2 * share * (size + np.nan_to_num(along_path(path, sizes, abs(moves)), posinf=0)) + least
        return wild | (along_path(path, gains, moves) >= scores - room)

    tagged = Holds("it must hold tags, and then zeros", lambda path: np.where(live, path % len(moves), 0) == path)
    path = Valid(example, tagged, Holds("each path must have the best score", is_best))
    return about(scores, np.where(wild, np.inf, share * size + least)), path
