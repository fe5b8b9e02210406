"""Files that declare the deliberate arithmetic of some kernels, for a backend that is not written in Python."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ...backends.dtypes import dtype_name
from ...backends.errors import UsageError
from ..numerics.allowances import Allowed, allowances
from .yamlfile import Fields, read_documents


@dataclass(frozen=True)
class Declared:
    allow: Allowed
    #: Globs.
    kernels: tuple[str, ...]
    dtypes: tuple[str, ...]
    backend: str
    file: Path
    line: int

    def covers(self, backend: str, kernel: str, dtype: str) -> bool:
        named = any(fnmatchcase(kernel, glob) for glob in self.kernels) and fnmatchcase(backend, self.backend)
        return named and (not self.dtypes or dtype in self.dtypes)


def read_declared(path: Path) -> Iterator[Declared]:
    for document in read_documents(path):
        if not isinstance(document, list) or not all(isinstance(fields, Fields) for fields in document):
            line = getattr(document, "line", 1)
            raise UsageError(f"{path}:{line}: it must be a list such as `- {{kernel: matmul, allow: tf32}}`")
        for fields in document:
            fields.only(["kernel", "dtype", "backend", "allow", "reason"])
            fields.need("kernel", "allow")
            allow, dtypes = (
                _read(fields, "allow", allowances),
                _read(fields, "dtype", lambda n: tuple(map(dtype_name, n))),
            )
            yield Declared(
                allow, _read(fields, "kernel", tuple), dtypes, fields.text("backend", "*"), path, fields.line
            )


def _read(fields: Fields, key: str, convert: Callable[[Sequence[str]], Any]) -> Any:
    names = fields.names(key)
    if key in fields and not names:
        fields.refuse(key, f"`{key}` is blank")
    try:
        return convert(names or ())
    except UsageError as error:
        fields.refuse(key, str(error))
