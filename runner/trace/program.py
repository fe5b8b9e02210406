"""Starts the traced process, and waits for it however it ends."""

import ctypes
import json
import subprocess
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...backends.native.cache import built
from ...backends.phi.toolchain import kernel_command, shim_command
from .tally import MOST_KINDS, MOST_SAVED, UNLIMITED, Tally, mapped

# After an interruption, how long the program gets to end by itself, and then to answer SIGTERM.
_GRACE_SECONDS = 2


@dataclass(frozen=True)
class Limits:
    steps: int | None = None
    #: Steps that are run, but not recorded.
    skip: int = 0
    launches: int | None = None
    #: Of stored values. 0 stores none.
    value_bytes: int = 0
    #: Of one launch's outputs. A larger launch raises MemoryError.
    output_bytes: int | None = None


def prepare(folder: Path, limits: Limits, kernels: Collection[str], load: Sequence[Path] = ()) -> None:
    """`kernels` are those whose arguments are wanted. `load` are files whose kernels replace Paddle's."""
    libraries = [path.resolve() if path.suffix == ".so" else built(kernel_command(path.resolve(), ())) for path in load]
    request = {
        "library": str(built(shim_command(Path(__file__).with_name("hooks.cc")))),
        "load": list(map(str, libraries)),
        "kernels": [name + suffix for name in kernels for suffix in ("", "_raw")],
        "steps": limits.steps,
        "skip": limits.skip,
    }
    for name, data in {"request": json.dumps(request).encode(), "lines": b"", "values": b""}.items():
        (folder / name).write_bytes(data)
    (folder / "tally").write_bytes(bytes(ctypes.sizeof(Tally)))
    tally = mapped(folder)
    tally.most_launches, tally.largest = limits.launches or UNLIMITED, limits.output_bytes or UNLIMITED
    tally.most_kinds, tally.most_saved, tally.most_bytes = MOST_KINDS, MOST_SAVED, limits.value_bytes
    tally.recording = not limits.skip


def run(module: str, folder: Path, *words: str, quiet: bool = False) -> int | None:
    """The exit status of `main` in this module of the package, or None if this process was interrupted."""
    code = f"import sys; del sys.path[0]; from {__package__}.{module} import main; main(*sys.argv[1:])"
    output = subprocess.DEVNULL if quiet else None
    process = subprocess.Popen([sys.executable, "-c", code, folder, *words], stdout=output, stderr=output)
    with suppress(KeyboardInterrupt):
        return process.wait()
    # Ctrl-C has reached the program too. A signal to this process alone has not.
    for end in (process.terminate, process.kill):
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            process.wait(_GRACE_SECONDS)
        end()
    process.wait()
    return None
