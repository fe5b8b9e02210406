"""Built libraries on disk.

A list of the files that an earlier build read would miss one that now shadows them. So each use runs the preprocessor
and the linker, which take tenths of a second, and only the compiler's own work is kept.
"""

import fcntl
import hashlib
import logging
import os
import pickle
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Self, TypeVar

from ..errors import Unavailable
from ..folders import cache_folder
from .compiler import Command, failure

T = TypeVar("T")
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


def built(command: Command, objects: Sequence[Path] = (), quietly: bool = False) -> Path:
    """The library, named by its contents. Raises UsageError with the compiler's first error."""
    return once_a_run((command, objects), partial(_built, command, objects, quietly))


def once_a_run(key: object, make: Callable[[], T]) -> T:
    """The workers of one run share the answer, so that all have the same build and a new worker starts at once."""
    if not (folder := os.environ.get("PHI_RUN_FOLDER")):
        return make()
    with Path(folder, digest([os.getcwdb(), ascii(key).encode()])).open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        if not (kept := file.read()):
            file.write(kept := pickle.dumps(make()))
    return pickle.loads(kept)


def _built(command: Command, objects: Sequence[Path], quietly: bool) -> Path:
    sources = _sources(command.words)
    with Shelf(command, _KEPT * (len(sources) + 1)) as shelf:
        linking: list[str | Path] = []
        for at, word in enumerate(command.words):
            if at not in sources:
                linking.append(word)
                continue
            words = [each for place, each in enumerate(command.words) if place == at or place not in sources]
            # Clang would warn of the linker's flags.
            words.append("-Wno-unused-command-line-argument")
            compiled = shelf.compiled(
                "" if quietly else word, partial(_name, command, words), partial(_compile, command, words)
            )
            linking += ["-x", "none", compiled, *(objects if at == sources[0] else ())]
        run(command, [*linking, "-o", shelf.draft])
        return shelf.keep(f"{digest([shelf.draft.read_bytes()])}.so")


class Shelf:
    """The builds of one command. A context manager, at whose end all but the `kept` newest files go."""

    def __init__(self, command: Command, kept: int = _KEPT) -> None:
        self.folder = _folder(f"{command.source.stem[:100]}-{digest([ascii(command).encode()])}")
        self._kept = kept

    def __enter__(self) -> Self:
        self._lock = (self.folder / "lock").open("w")
        self._scratch = tempfile.TemporaryDirectory(dir=self.folder)
        self.draft = Path(self._scratch.name, "draft")
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()
        self._lock.close()
        _prune(self.folder, self._kept)

    def compiled(self, announced: str, name: Callable[[], str], compile_to: Callable[[Path, str], object]) -> Path:
        """The file that `name` gives for the source as it is now. `compile_to` gets a draft and that name."""
        while not (path := self.folder / name()).exists():
            # A second run waits here, and then finds the first one's work.
            fcntl.flock(self._lock, fcntl.LOCK_EX)
            if not path.exists():
                if announced:
                    _log.warning("compiling %s; the result is cached", Path(announced).name)
                compile_to(self.draft, path.name)
                # A file that was saved meanwhile may not be the one that was compiled.
                if name() == path.name:
                    return self.keep(path.name)
            fcntl.flock(self._lock, fcntl.LOCK_UN)
        path.touch()
        return path

    def keep(self, name: str) -> Path:
        """Files the draft under a name that follows from its contents."""
        if not (path := self.folder / name).exists():
            self.draft.replace(path)
        path.touch()
        fcntl.flock(self._lock, fcntl.LOCK_UN)
        return path


def written(name: str, files: Mapping[str, str]) -> Path:
    """A folder that holds generated source, by file name."""
    with Shelf(Command(Path(name), (), tuple(chain(*files.items())))) as shelf:
        for file in (file for file in files if not (shelf.folder / file).exists()):
            shelf.draft.write_text(files[file], "utf-8")
            shelf.draft.replace(shelf.folder / file)
        return shelf.folder


def linked_as(name: str, target: Path) -> Path:
    """A folder in which the path `name` leads to `target`."""
    with Shelf(Command(Path("links"), (name, str(target)), ())) as shelf, suppress(FileExistsError):
        (shelf.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (shelf.folder / name).symlink_to(target)
    return shelf.folder


def _compile(command: Command, words: Sequence[str], draft: Path, name: str) -> None:
    run(command, [*words, "-S" if name.endswith(".s") else "-c", "-o", draft])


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
    text = run(command, [*words, "-E", "-fpch-preprocess"], SOURCE_DATE_EPOCH="0").stdout
    plan = _TEMPORARY.sub(b"", run(command, [*words, "-###", "-S", "-o", "out.s"]).stderr)
    # Such as a plugin or a profile. The first word of a step is the compiler itself, whose version is known.
    named = [word for step in re.findall(rb"(?m)^ \S+(.*)", plan) for word in re.split(rb'[\s"=@,]+', step)]
    files = (Path(os.fsdecode(name)) for name in (*named, *_PRECOMPILED.findall(text)) if os.path.isfile(name))
    # These make the assembler read files, so it runs each time too.
    suffix = ".s" if b".incbin" in text or b".include" in text else ".o"
    return digest([text, plan, *(file.read_bytes() for file in files)]) + suffix


def run(command: Command, words: Sequence[str | Path], **variables: str) -> subprocess.CompletedProcess[bytes]:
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
    folder = cache_folder("builds", name)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise Unavailable(f"cannot write to {folder.parent}; set XDG_CACHE_HOME to a folder that can hold builds")
    return folder


def digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in contents)).hexdigest()[:20]
