"""Built libraries on disk.

A list of the files that an earlier build read would miss one that now shadows them. So each use runs the preprocessor
and the linker, which take tenths of a second, and only the compiler's own work is kept.
"""

import fcntl
import hashlib
import logging
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import Unavailable
from .toolchain import Command, failure

#: Builds kept of one command, so that undoing an edit costs nothing.
_KEPT = 4
#: Another run may be about to open a file that is newer than this.
_IN_USE_SECONDS = 60
_UNUSED_SECONDS = 30 * 24 * 3600
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".S")
_PRECOMPILED = re.compile(rb'#pragma GCC pch_preprocess "(.+)"')
# GCC hands on a response file's -I flags in a temporary file. Their effect shows in the preprocessed text.
_TEMPORARY = re.compile(rb"@\S*/cc\w{6}\b")
_log = logging.getLogger(__name__)


def built(command: Command) -> Path:
    """The library, named by its contents. Raises UsageError with the compiler's first error."""
    folder = _folder(f"{command.source.stem[:100]}-{_digest([ascii(command).encode()])}")
    sources = _sources(command.words)
    with (folder / "lock").open("w") as lock, tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft, linking = Path(scratch, "draft"), []
        for at, word in enumerate(command.words):
            if at not in sources:
                linking.append(word)
                continue
            words = [each for place, each in enumerate(command.words) if place == at or place not in sources]
            # Clang would warn of the linker's flags.
            words.append("-Wno-unused-command-line-argument")
            while not (compiled := folder / _name(command, words)).exists():
                # A second run waits here, and then finds the first one's work.
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not compiled.exists():
                    _log.warning("compiling %s against Paddle's headers; the result is cached", Path(word).name)
                    _run(command, [*words, "-S" if compiled.suffix == ".s" else "-c", "-o", draft])
                    # A file that was saved meanwhile may not be the one that was compiled.
                    if _name(command, words) == compiled.name:
                        draft.replace(compiled)
                fcntl.flock(lock, fcntl.LOCK_UN)
            compiled.touch()
            linking += ["-x", "none", compiled]
        _run(command, [*linking, "-o", draft])
        library = folder / f"{_digest([draft.read_bytes()])}.so"
        if not library.exists():
            draft.replace(library)
    library.touch()
    _prune(folder, _KEPT * (len(sources) + 1))
    return library


def _sources(words: Sequence[str]) -> list[int]:
    """The places of the files to compile. CXXFLAGS and LDFLAGS may add some."""
    return [
        at
        for at, word in enumerate(words)
        if word.endswith(_SOURCE_SUFFIXES) and word[0] not in "-@" and words[at - 1] not in ("-include", "-imacros")
    ]


def _name(command: Command, words: Sequence[str]) -> str:
    """Of what these words compile to: a digest of the compiler's flags and input, and of the files that those name."""
    # With a fixed date, a file that uses __TIME__ can be found again.
    text = _run(command, [*words, "-E", "-fpch-preprocess"], SOURCE_DATE_EPOCH="0").stdout
    plan = _TEMPORARY.sub(b"", _run(command, [*words, "-###", "-S", "-o", "out.s"]).stderr)
    # Such as a plugin or a profile. The first word of a step is the compiler itself, whose version is known.
    named = [word for step in re.findall(rb"(?m)^ \S+(.*)", plan) for word in re.split(rb'[\s"=@,]+', step)]
    files = (Path(os.fsdecode(name)) for name in (*named, *_PRECOMPILED.findall(text)) if os.path.isfile(name))
    # These make the assembler read files, so it runs each time too.
    suffix = ".s" if b".incbin" in text or b".include" in text else ".o"
    return _digest([text, plan, *(file.read_bytes() for file in files)]) + suffix


def _run(command: Command, words: Sequence[str | Path], **variables: str) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(words, capture_output=True, env=os.environ | {"LC_ALL": "C", "LD_PRELOAD": ""} | variables)
    if done.returncode:
        raise failure(command.source, done.stderr.decode(errors="replace"))
    return done


def _prune(folder: Path, kept: int) -> None:
    with suppress(OSError):
        for used, old in sorted((path.stat().st_mtime, path) for path in folder.glob("*.[so]*"))[:-kept]:
            if time.time() - used > _IN_USE_SECONDS:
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


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in contents)).hexdigest()[:20]
