"""Built libraries on disk. Each is named by its command and by the contents of every file that the compiler read."""

import fcntl
import hashlib
import logging
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import Unavailable
from .toolchain import Command, failure

#: Builds kept of one command, so that undoing an edit costs nothing.
_KEPT = 4
_UNUSED_SECONDS = 30 * 24 * 3600
_SEARCH_PATHS = ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
_log = logging.getLogger(__name__)


def built(command: Command) -> Path:
    """The library, compiled only if it must be. Raises UsageError with the compiler's first error."""
    searched = [os.environ.get(name) for name in _SEARCH_PATHS]
    folder = _folder(f"{command.source.stem[:100]}-{_digest([ascii((command, searched)).encode()])}")
    with (folder / "lock").open("w") as lock:
        # A second run waits here, and then finds the first one's library.
        fcntl.flock(lock, fcntl.LOCK_EX)
        while not (library := _current(folder)):
            _log.warning("compiling %s against Paddle's headers; the result is cached", command.source.name)
            _compile(command, folder)
        library.touch()
        _prune(folder)
        return library


def _prune(folder: Path) -> None:
    for old in sorted(folder.glob("*.so"), key=lambda path: path.stat().st_mtime_ns)[:-_KEPT]:
        old.unlink()
    # Each use writes its folder's lock anew.
    for lock in folder.parent.glob("*/lock"):
        with suppress(OSError):
            if time.time() - lock.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(lock.parent)


def _folder(name: str) -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "phi-run", "builds", name)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise Unavailable(f"cannot write to {folder.parent}; set XDG_CACHE_HOME to a folder that can hold builds")
    return folder


def _current(folder: Path) -> Path | None:
    try:
        library = _name(folder, _dependencies(folder / "read"))
    except OSError:
        return None
    return library if library.exists() else None


def _compile(command: Command, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft, read, started = Path(scratch, "draft"), Path(scratch, "read"), time.time_ns()
        done = subprocess.run(
            [*command.words, "-MD", "-MT", "library", "-MF", read, "-o", draft],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"LC_ALL": "C", "LD_PRELOAD": ""},
            errors="replace",
        )
        if done.returncode or not draft.exists():
            raise failure(command.source, done.stdout)
        files = _dependencies(read)
        library = _name(folder, files)
        # A file that was saved during the compile may not be the one that was compiled.
        if not any(started < file.stat().st_mtime_ns <= time.time_ns() for file in files):
            draft.replace(library)
            read.replace(folder / "read")


def _dependencies(rule: Path) -> list[Path]:
    """The files in a rule for make, which is how a compiler lists what it read."""
    words = re.findall(r"(?:\\[ #]|\S)+", os.fsdecode(rule.read_bytes()).replace("\\\n", " "))
    return [Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words[1:]]


def _name(folder: Path, files: Iterable[Path]) -> Path:
    return folder / f"{_digest(file.read_bytes() for file in files)}.so"


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in contents)).hexdigest()[:20]
