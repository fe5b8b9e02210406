"""Report files: refused before a run if they cannot be written, and never left half written."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from ..backends.errors import UsageError


def check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise UsageError(f"cannot write {path}: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise UsageError(f"cannot write {path}: it is read-only")
        if not is_stream(path):
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        cause = f"there is no folder {path.parent}" if isinstance(error, FileNotFoundError) else error.strerror
        raise UsageError(f"cannot write {path}: {cause}") from None


def check_folder(folder: Path) -> None:
    """Refuse a folder that is neither writable nor can be made."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise UsageError(f"cannot write into {folder}: {nearest} is not a folder")
    check_writable(nearest / ".phi-run-probe")


def is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, must be written to and not replaced."""
    return path.exists() and not path.is_file()


def write_atomically(path: Path, data: bytes) -> None:
    try:
        if is_stream(path):
            with suppress(BrokenPipeError):
                path.write_bytes(data)
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".phi-run-") as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(data)
            draft.replace(target)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
