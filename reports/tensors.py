"""One call in the terminal: its tensors, whole when small, its verdict and its time."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ..backends.dtypes import is_floating, native
from ..backends.tensors import Coo, Csr, arrays_of, layout_of, values_of
from ..conformance.bench.regression import spread
from ..conformance.judge.records import Result, Verdict
from .screen import Screen, verdict_piece
from .speed import untimed
from .summary import duration, one_line
from .verdicts import show_evidence

_WHOLE_ELEMENTS = 100
_CHUNK = 1 << 20


def _text(array: np.ndarray, prefix: str = "") -> str:
    shown = native(array)
    return prefix + np.array2string(shown, 116, precision=6, threshold=_WHOLE_ELEMENTS, prefix=prefix)


def _statistics(values: np.ndarray) -> str:
    flat = values.reshape(-1)
    low, high, total, finite = np.inf, -np.inf, 0.0, 0
    for start in range(0, flat.size, _CHUNK):
        chunk = flat[start : start + _CHUNK]
        with np.errstate(invalid="ignore"):  # A signalling NaN.
            chunk = (np.abs(chunk) if chunk.dtype.kind == "c" else chunk).astype(np.float64)
        chunk = chunk[np.isfinite(chunk)]
        low, high = chunk.min(initial=low), chunk.max(initial=high)
        total, finite = total + (chunk / flat.size).sum(), finite + chunk.size
    parts = [f"min {low:.6g}", f"max {high:.6g}", f"mean {total * flat.size / finite:.6g}"] if finite else []
    parts += [f"{flat.size - finite} not finite"] * (is_floating(values.dtype) and finite < flat.size)
    return ("magnitudes: " if values.dtype.kind == "c" else "") + ", ".join(parts) + _text(flat[:4], "; starts ")


def _show_tensor(screen: Screen, name: str, tensor: Any, dtype: str) -> None:
    if tensor is None:
        screen.line((f"  {name}", "bold"), " absent")
        return
    if isinstance(tensor, list):
        for at, each in enumerate(tensor):
            _show_tensor(screen, f"{name}[{at}]", each, dtype)
        return
    own = f" {tensor.dtype.name}" * (tensor.dtype.name != dtype)
    sparse = f" {layout_of(tensor)}, nnz {tensor.values.size and tensor.nnz}" if isinstance(tensor, Coo | Csr) else ""
    screen.line((f"  {name}", "bold"), f" {list(tensor.shape)}{own}{sparse}")
    if max(array.size for array in arrays_of(tensor).values()) > _WHOLE_ELEMENTS:
        screen.block(_statistics(values_of(tensor)) if values_of(tensor).size else "")
        return
    for part, array in arrays_of(tensor).items():
        screen.block(_text(array, f"{part[1:]:8}" if part else "") if array.size or part else "")


def show_call(
    screen: Screen, row: Result, inputs: Collection[str], arguments: Mapping[str, Any], outputs: Mapping[str, Any]
) -> None:
    tensors = {name: arguments[name] for name in inputs if name in arguments}
    attrs = [
        f"{name}={list(v) if isinstance(v, tuple) else f'{v:g}' if isinstance(v, float) else v}"
        for name, v in arguments.items()
        if name not in tensors
    ]
    title = one_line(f"{row.kernel} on {row.backend}{' (simulated)' * row.simulated}")
    screen.line((title, "bold"), ", ".join(["", row.dtype, *attrs]))
    for heading, group in (("inputs", tensors), ("outputs", outputs)):
        if group:
            screen.line((heading, "dim"))
        for name, tensor in group.items():
            _show_tensor(screen, name, tensor, row.dtype)
    messages = {Verdict.PASS: "within the bound of the reference", Verdict.UNIMPLEMENTED: f"as expected: {row.message}"}
    screen.line("verdict: ", verdict_piece(row.verdict), ", " + one_line(messages.get(row.verdict, row.message)))
    show_evidence(screen, row)
    if row.unguarded:
        screen.line((f"{', '.join(row.unguarded)}: allocated by the kernel itself, so not guarded", "dim"))
    if timing := row.timing:
        threads = f"{timing.threads} thread{'s' * (timing.threads > 1)}"
        hooks = untimed(timing)
        detail = f" ±{spread(timing.samples_s):.0%} (median of {len(timing.samples_s)} samples, up to {threads})"
        screen.line("time: ", (duration(timing.median_s), "bold"), detail, *[f"; not counted: {hooks}"] * bool(hooks))
    elif row.simulated:
        screen.line("time: none, since the simulator's times say nothing of speed")
