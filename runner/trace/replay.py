"""The traced process for PaddleAPITest's lines: calls each line's function on tensors of its shapes."""

import ctypes
import importlib
import inspect
import re
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from math import prod
from pathlib import Path
from typing import Any

from ...backends.dtypes import DTYPES
from .apitest import Call, Dtype, Placeholder, Unusable, UnusableLine, parsed
from .inside import started
from .tally import Tally

# All that these export computes on tensors. `paddle` itself also saves, loads and downloads.
_MODULES = (
    *("nn.functional", "linalg", "fft", "signal", "geometric", "sparse", "sparse.nn.functional"),
    "incubate.nn.functional",
)
_NOT_ON_TENSORS = ("set_printoptions",)
_OPERATORS = "add sub mul truediv div floordiv mod pow matmul and or xor lshift rshift"
_METHODS = (
    *(f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r", "i")),
    *(
        f"__{name}__"
        for name in ("neg", "pos", "abs", "invert", "eq", "ne", "lt", "le", "gt", "ge", "getitem", "setitem")
    ),
    *("astype", "clone", "contiguous", "fill_", "zero_", "fill_diagonal_", "fill_diagonal_tensor"),
)
_IN_PLACE = re.compile(r"([^_]_|__setitem__|__i(?!nvert)[a-z]+__)$")


@cache
def _functions() -> dict[str, Callable[..., Any]]:
    paddle, tensor = map(importlib.import_module, ("paddle", "paddle.tensor"))
    found = {f"paddle.tensor.{name}": each for name, each in vars(tensor).items() if not name.startswith("_")}
    found |= {name.replace(".tensor", "", 1): getattr(paddle, name.rpartition(".")[2], None) for name in found}
    for module in (importlib.import_module(f"paddle.{name}") for name in _MODULES):
        found |= {f"{module.__name__}.{name}": getattr(module, name, None) for name in module.__all__}
    methods = (*tensor.tensor_method_func, *_METHODS)
    found |= {f"paddle.Tensor.{name}": getattr(paddle.Tensor, name, None) for name in methods}
    return {name: f for name, f in found.items() if inspect.isroutine(f) and not name.endswith(_NOT_ON_TENSORS)}


def _mapped(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(change, each) for key, each in value.items()}
    return type(value)(_mapped(change, each) for each in value) if isinstance(value, list | tuple) else change(value)


class _Player:
    def __init__(self, tally: Tally, backward: bool) -> None:
        self._tally, self._backward = tally, backward
        self._paddle: Any = importlib.import_module("paddle")
        self._paddle.disable_signal_handler()

    def play(self, call: Call) -> None:
        if call.function not in _functions():
            raise UnusableLine(Unusable.FUNCTION)
        given: list[Any] = []
        _mapped(given.append, [call.arguments, call.keywords])
        tensors = [each for each in given if isinstance(each, Placeholder)]
        names = {each.dtype for each in tensors} | {each.name for each in given if isinstance(each, Dtype)}
        if not names <= DTYPES.keys():
            raise UnusableLine(Unusable.ARGUMENT)
        if sum(prod(each.shape) * DTYPES[each.dtype].itemsize for each in tensors) > self._tally.largest:
            raise UnusableLine(Unusable.LARGE)
        # 1 may divide, and 0 is an index into anything.
        try:
            self._attempt(call, 1)
        except UnusableLine as refusal:
            if refusal.args[0] is not Unusable.REFUSED or not any("int" in each.dtype for each in tensors):
                raise
            self._attempt(call, 0)

    def _attempt(self, call: Call, whole: int) -> None:
        launches = self._tally.launches
        try:
            arguments, keywords = _mapped(lambda each: self._made(each, whole, call), [call.arguments, call.keywords])
            with self._recorded():
                results = _functions()[call.function](*arguments, **keywords)
            self._differentiate(results)
        except MemoryError:
            raise UnusableLine(Unusable.LARGE) from None
        except Exception as error:
            raise UnusableLine(Unusable.NO_KERNEL if "is not registered" in str(error) else Unusable.REFUSED) from None
        if self._tally.launches == launches:
            raise UnusableLine(Unusable.IDLE)

    def _made(self, value: Any, whole: int, call: Call) -> Any:
        paddle = self._paddle
        if isinstance(value, Dtype):
            return getattr(paddle, value.name)
        if not isinstance(value, Placeholder):
            return value
        real = "float" in value.dtype or "complex" in value.dtype
        tensor = paddle.full(value.shape, 0.5 if real else whole, value.dtype)
        # Paddle refuses to update in place a leaf that wants a gradient.
        tensor.stop_gradient = not (real and self._backward) or bool(_IN_PLACE.search(call.function))
        return tensor

    def _differentiate(self, results: Any) -> None:
        """A gradient that fails leaves the forward kernels in the trace."""
        found: list[Any] = []
        _mapped(found.append, results)
        roots = [each for each in found if isinstance(each, self._paddle.Tensor) and not each.stop_gradient]
        if roots and self._backward:
            upstream = [self._paddle.ones_like(each) for each in roots]
            with suppress(Exception), self._recorded():
                self._paddle.autograd.backward(roots, upstream)

    @contextmanager
    def _recorded(self) -> Iterator[None]:
        """The launches of a call that raises are forgotten."""
        tally = self._tally
        counts = ctypes.string_at(tally.counts, 8 * tally.kinds)
        tally.recording = True
        try:
            yield
        except Exception:
            ctypes.memset(tally.counts, 0, 8 * tally.kinds)
            ctypes.memmove(tally.counts, counts, len(counts))
            raise
        finally:
            tally.recording = False


def main(folder: str, seconds: str, backward: str) -> None:
    """Plays the lines of `script` that have no line in `outcomes` yet. An empty outcome is a success."""
    tally = started(folder).tally
    tally.recording = False
    player, outcomes = _Player(tally, bool(backward)), Path(folder, "outcomes")
    lines = Path(folder, "script").read_text("utf-8").split("\n")[outcomes.read_text().count("\n") :]
    with outcomes.open("a", buffering=1) as written:
        for line in lines:
            tally.steps += 1
            signal.setitimer(signal.ITIMER_REAL, float(seconds))
            try:
                player.play(parsed(line))
                print(file=written)
            except UnusableLine as refusal:
                print(refusal.args[0], file=written)
        signal.setitimer(signal.ITIMER_REAL, 0)
