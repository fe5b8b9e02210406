"""Refuses an output that would overwrite something that the same command reads."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...backends.errors import UsageError
from ...cases import SHIPPED
from ...conformance.files.casefile import SUFFIXES, case_files
from ...conformance.files.yamlfile import Fields, parse_documents, read_documents
from ...conformance.gate.knownfile import read_known_failures
from ...conformance.judge.records import Run
from ...reports.destinations import Destinations
from ..request import stored
from ..workers.session import Session

# A backend may import or load any such file, and none is ever a report.
_CODE = (".py", ".c", ".cc", ".cpp", ".cxx", ".cu", ".h", ".so")


def is_among(path: Path, files: Iterable[Path]) -> bool:
    """Whether `path` is one of these files, under any name or link. A device or a pipe is none."""
    return path.is_file() and any(os.path.isfile(file) and path.samefile(file) for file in files)


def protect(
    outputs: Iterable[Path],
    session: Session | None = None,
    files: Iterable[Path] | None = None,
    cases: Iterable[Path | str] | None = None,
    tensors: Iterable[str] | None = None,
) -> None:
    """`cases` are case files and folders, whose tensor files count too. `tensors` are flags such as x=FILE:KEY."""
    existing = [path for path in outputs if path.is_file()]
    if not existing:
        return
    read, folders = [*(files or ()), *_flag_files(tensors or ())], [Path(each) for each in cases or ()]
    for target in session.targets if session else ():
        read.append(Path(target.flag))
        folders += [each.cases for each in target.description.signatures if each.cases]
    for file in case_files([path for path in folders if os.path.isfile(path) or os.path.isdir(path)]):
        read += [file, *_tensor_files(file)]
    for path in existing:
        real = path.resolve()
        if is_among(path, read) or (real.is_relative_to(SHIPPED.resolve()) and real.suffix in SUFFIXES):
            raise UsageError(f"will not overwrite {path}: this command reads it; name another file for the output")
        if real.suffix in _CODE:
            raise UsageError(f"will not overwrite {path}: it is code; name another file for the output")


def protect_lists(destinations: Destinations, lists: Sequence[Path] | None, written: Path | None) -> None:
    """A list of known failures may be updated in place, which keeps all that still applies."""
    protect([path for path in destinations.paths if path != written], files=lists)
    if written and written.is_file() and not is_among(written, lists or ()):
        try:
            read_known_failures(written)
        except UsageError as error:
            raise UsageError(f"will not overwrite {written}, which is no list of known failures: {error}") from None


def protect_results(destinations: Destinations, files: Sequence[Path], merged: Run) -> None:
    """Results may be saved over one of the files that they were merged from, if they keep all of it."""
    from ...reports.saved import is_kept_by

    saved = destinations.json
    kept = saved if saved and is_among(saved, files) and is_kept_by(saved, merged) else None
    protect([path for path in destinations.paths if path != kept], files=files)


def _flag_files(texts: Iterable[str]) -> Iterator[Path]:
    """A flag or a file that is wrong is left to its reader, which has the better message."""
    for value in (text.partition("=")[2].strip() for text in texts):
        with suppress(UsageError, OSError):
            yield stored(value).path
        with suppress(UsageError):
            yield from _named(parse_documents(value, ""), Path())


def _tensor_files(case_file: Path) -> Iterator[Path]:
    with suppress(UsageError):
        yield from _named(read_documents(case_file), case_file.parent)


def _named(value: Any, folder: Path) -> Iterator[Path]:
    """Each {file: PATH}, also in cases that are not selected."""
    if isinstance(value, Fields) and "file" in value.texts:
        yield folder / os.path.expanduser(value.text("file"))
    for child in value.values() if isinstance(value, Fields) else value:
        if isinstance(child, Fields | list):
            yield from _named(child, folder)
