"""Reading and writing a tensor at places, which are the row-major positions of its elements."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from ..language import *


def numbered(shape: Shape) -> np.ndarray:
    """The place of each element. What moves a tensor's elements tells, on this, where they come from."""
    return np.arange(prod(shape)).reshape(shape)


def flat(x: Value) -> Value:
    return x.reshape((x.size,))


def assigned(x: Value, places: np.ndarray, part: Value) -> Value:
    """x with `part`, which broadcasts, at distinct places."""

    def assign(arrays: Sequence[np.ndarray]) -> np.ndarray:
        whole = np.array(arrays[0], np.result_type(*arrays), order="C")
        whole.reshape(-1)[places] = arrays[1]
        return whole

    return joined(assign, [x, part])


def put_back(shape: Shape, take: Callable[[np.ndarray], np.ndarray], part: Value) -> Value:
    """Zeros with `part` where `take` would find it: the gradient of a kernel that takes no element twice."""
    places = take(numbered(shape))
    return assigned(zeros(shape), places, part.reshape(places.shape))


def cleared(x: Value, places: np.ndarray) -> Value:
    return assigned(x, places, zeros(()))


def _trimmed(shape: Shape, rank: int) -> Shape:
    return shape[max(len(shape) - rank, 0) :]


def require_fit(name: str, shape: Shape, target: Shape) -> None:
    """It must broadcast to the target, and may have further leading axes of extent 1."""
    own = _trimmed(shape, len(target))
    if min(shape, default=0) < 0 or prod(shape[: len(shape) - len(own)]) != 1:
        raise InvalidArgument(f"{name} has shape {list(shape)}, which is too deep for {list(target)}")
    if any(mine not in (1, theirs) for mine, theirs in zip(own[::-1], target[::-1], strict=False)):
        raise InvalidArgument(f"{name} has shape {list(shape)}, which does not broadcast to {list(target)}")


def spread(x: Value, target: Shape) -> Value:
    return x.reshape(_trimmed(x.shape, len(target))).broadcast_to(target)


def gathered(x: Value, shape: Shape) -> Value:
    """The gradient of `spread`."""
    return x.sum_to(_trimmed(shape, x.ndim)).reshape(shape)


def broadcast_shape(shapes: Sequence[Shape]) -> Shape:
    found: Shape = ()
    for shape in shapes:
        found = align(found, shape, -1)[2]
    return found


def totals(shape: Shape, places: np.ndarray, updates: Value) -> Value:
    """Zeros, with each update added to its place."""
    return flat(spread(updates, places.shape)).added_at(places.ravel(), prod(shape)).reshape(shape)


def accumulated(x: Value, places: np.ndarray, updates: Value) -> Value:
    return (flat(x).sum(()) + totals((x.size,), places, updates)).reshape(x.shape)


def winners(places: np.ndarray, given: np.ndarray, out: Value) -> np.ndarray:
    """Of each place that several write, whether `out` holds what one of them gave."""
    got, won = out.array.astype(given.dtype).ravel()[places], np.zeros(out.size, bool)
    won[places[(got == given) | ((got != got) & (given != given))]] = True
    return (won & (np.bincount(places, minlength=out.size) > 1)).reshape(out.shape)


def overwritten(x: Value, places: np.ndarray, updates: Value, out: Value) -> Value:
    """x with each update at its place. Of several for one place, the one in `out` wins, or else the last."""
    given, whole = spread(updates, places.shape).array.ravel(), x.array.copy()
    whole.reshape(-1)[places.ravel()] = given
    return verbatim(np.where(winners(places.ravel(), given, out), out.array.astype(whole.dtype), whole))


def writers_grad(out_grad: Value, places: np.ndarray, finish: Callable[[Value], Value]) -> Value | Claim:
    """That of the updates of `overwritten`. Libraries give it to a place's last writer, to all, or to the first."""
    taken, turns, writer = flat(out_grad)[places], numbered(places.shape), np.empty(out_grad.size, np.int64)

    def alone(order: int) -> np.ndarray:
        writer[places.ravel()[::order]] = turns.ravel()[::order]
        return np.asarray(writer[places] == turns)

    if (last := alone(1)).all():
        return finish(taken)
    return OneOf(*map(finish, (where(last, taken, 0), taken, where(alone(-1), taken, 0))))


def backward_forms(forms: Sequence[Form], **names: str) -> list[Form]:
    """For a gradient with a family of its own, whose out_grad stands for x."""
    return [form.renamed(lambda name: ({"x": "out_grad"} | names).get(name, name).split()) for form in forms]
