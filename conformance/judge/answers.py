"""What a board wrote for one exported call: its outputs, its excuse, or what is wrong with its files."""

from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.errors import InvalidArgument, Unimplemented, Unsupported
from ..claims.findings import Cause, Clue, Finding, Sign
from ..execute.returned import owner
from ..execute.subject import KernelRaised
from ..files.flat import array_from, assembled, described, located, size_of
from ..files.manifest import OPEN, Call, Entry

_STATUS_BYTES = 400


class BoardError(Exception):
    """The board says that the call failed."""


class _BadFile(Exception):
    """Made of a Clue."""


_EXCUSES = {"unsupported": Unsupported, "invalid": InvalidArgument, "unimplemented": Unimplemented, "error": BoardError}


def answer_to(call: Call, folder: Path) -> dict[str, Any] | Finding:
    """The outputs by name. Raises KernelRaised for what the status file says."""
    try:
        _heed_status(call, folder)
        return {
            name: _output(name, call, folder) for name in call.outputs if name == owner(name) and call.outputs[name]
        }
    except _BadFile as bad:
        return Finding(Cause.STRUCTURE, bad.args)


def _heed_status(call: Call, folder: Path) -> None:
    if not (path := located(folder, call.status)).is_file():
        return
    with path.open("rb") as file:
        text = file.read(_STATUS_BYTES).decode("utf-8-sig", "replace").strip()
    first, *reason = text.split(maxsplit=1) or [""]
    if (word := first.lower().rstrip(":")) == "ok":
        return
    if word not in _EXCUSES:
        raise _BadFile(Clue(Sign.TOLD, f"{path} starts with {first!r}, not with ok, {', '.join(_EXCUSES)}"))
    # An old excuse must not hide the outputs of a kernel that now runs.
    if word != "error" and (made := [file for file in call.answers if (folder / file).exists()]):
        told = f"{path} says {word}, but {folder / made[0]} is there too; remove the one from an earlier run"
        raise _BadFile(Clue(Sign.TOLD, told))
    raise KernelRaised from _EXCUSES[word](reason[0] if reason else word)


def _output(name: str, call: Call, folder: Path) -> Any:
    """The arrays of a sparse tensor share their open extent, which the first file that can show it decides."""
    shared: dict[bool, int] = {}
    sparse = f"{name}.values" in call.outputs

    def read(entry: Entry) -> np.ndarray:
        file, dtype, shape = described(entry)
        if not (path := located(folder, file)).is_file():
            raise _BadFile(Clue(Sign.NO_FILE, path))
        size = path.stat().st_size
        if OPEN in shape:
            unit = abs(prod(shape)) * dtype.itemsize
            count = shared.get(sparse, -(-size // unit) if unit else entry.entries or 0)
            shared.update({sparse: count} if sparse else {})
            shape = tuple(count if extent == OPEN else extent for extent in shape)
        if size != (right := size_of(dtype, shape)):
            wanted = f"the {right:,} of {entry.dtype} {list(shape)}"
            raise _BadFile(Clue(Sign.FILE_SIZE, path, "short" if size < right else "too long", size, wanted))
        return array_from(path.read_bytes(), dtype, shape)

    return assembled(name, call.outputs, read)
