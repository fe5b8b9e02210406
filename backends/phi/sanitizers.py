"""Running a user's file under the compiler's sanitizers."""

import ctypes
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..device import Host
from ..errors import Unavailable
from ..names import compiled_file, missing_extra, sanitizers_of
from ..native.compiler import ask_compiler
from .toolchain import paddle_folder

# Python and Paddle are not instrumented and never free some memory, so only accesses are checked.
_OPTIONS = "detect_leaks=0:detect_odr_violation=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1"
_HOOKS = {"address": b"__asan_report_", "undefined": b"__ubsan_handle_"}
_ADDRESS = re.compile(r"(?:=+\n)?==\d+==ERROR: AddressSanitizer: ([\w-]+).*\n(?:(READ|WRITE) of size (\d+))?")
_FRAME = re.compile(r"^ +#\d+ 0x\w+ in .*? (/.+?:\d+)(?::\d+)?$", re.MULTILINE)
_UNDEFINED = re.compile(r"^(.+?:\d+)(?::\d+)?: runtime error: (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Report:
    #: What happened, and at which line of the user's file, or else of the innermost one.
    message: str
    stack: str
    #: What the kernel itself had printed.
    printed: str


class Unguarded(Host):
    """Each array is a block of its own, so AddressSanitizer sees the first byte that is read or written past it."""

    guards = False


def environment(backend: str) -> dict[str, str]:
    """What a worker's environment needs, since AddressSanitizer must be loaded before anything allocates."""
    # A plugin may have been built to go on after a report.
    halting = {"UBSAN_OPTIONS": f"halt_on_error=1:{os.environ.get('UBSAN_OPTIONS', '')}"}
    if "address" not in sanitizers_of(backend) or missing_extra("phi"):
        return halting if sanitizers_of(backend) else {}
    # It looks up the function that throws C++ exceptions when it starts.
    libraries = [ask_compiler(f"-print-file-name={name}") for name in ("libasan.so", "libstdc++.so")]
    if not Path(libraries[0]).is_file():
        raise Unavailable("--sanitize address needs GCC's libasan; apt-get install g++, and set CXX=g++")
    # Its own dlopen does not search the caller's run path, which is how Paddle finds its BLAS.
    searched = [os.environ.get("LD_LIBRARY_PATH"), str(paddle_folder() / "libs")]
    return halting | {
        "LD_PRELOAD": " ".join(libraries),
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, searched)),
        "ASAN_OPTIONS": f"{_OPTIONS}:{os.environ.get('ASAN_OPTIONS', '')}",
    }


def require_loaded(sanitizers: Sequence[str]) -> None:
    if "address" in sanitizers and not hasattr(ctypes.CDLL(None), "__asan_init"):
        raise Unavailable("AddressSanitizer needs a worker process of its own; leave out --jobs 0")


def require_instrumented(sanitizers: Sequence[str]) -> None:
    """A plugin is built by its vendor. One that was built without a sanitizer would pass unwatched."""
    root = os.environ.get("CUSTOM_DEVICE_ROOT") or paddle_folder().with_name("paddle_custom_device")
    for sanitizer in sanitizers:
        if not any(_HOOKS[sanitizer] in path.read_bytes() for path in Path(root).glob("*.so")):
            raise Unavailable(
                f"no plugin in {root} was built with -fsanitize={sanitizer}; add that and -g to its flags"
            )


def report(backend: str, printed: str) -> Report | None:
    """The report in what a dead worker printed, if there is one."""
    named = compiled_file(backend)
    found = _UNDEFINED.search(printed) or _ADDRESS.search(printed)
    if not (found and sanitizers_of(backend)):
        return None
    before = printed[: found.start()]
    if found.re is _UNDEFINED:
        return Report(f"UndefinedBehaviorSanitizer: {found[2]}, at {found[1]}", "", before)
    frames = list(_FRAME.finditer(printed[found.end() :].partition("\n\n")[0]))
    files = tuple(f"{path.resolve()}:" for path in named.paths) if named else ()
    own = [frame for frame in frames if (frame[1].startswith(files) if named else "/include/" not in frame[1])]
    access = f", a {found[2].lower()} of {found[3]} bytes" if found[2] else ""
    place = "".join(f", at {frame[1]}" for frame in (own or frames)[:1])
    stack = "\n".join(frame[0].strip() for frame in frames[: frames.index(own[-1]) + 1 if own else None])
    return Report(f"AddressSanitizer: {found[1]}{access}{place}", stack, before)
