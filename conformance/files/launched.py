"""Which kernels a trace launched, and how often."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...backends.errors import UsageError
from ..spec.signature import Signature
from .casefile import case_files, cases_in
from .coverage import NO_DTYPE, read_coverage
from .yamlfile import read_documents


@dataclass(frozen=True)
class Calls:
    """A model's launches of one kernel in one dtype, which is empty where the trace does not say."""

    kernel: str
    dtype: str
    launches: int
    #: Empty for launches that got no case.
    case: str = ""


@dataclass(frozen=True)
class Model:
    name: str
    path: Path
    calls: Sequence[Calls]
    #: The ways in which the trace holds less than the program launched.
    shortfalls: Sequence[str] = ()


def read_models(paths: Sequence[Path], signatures: Mapping[str, Signature]) -> list[Model]:
    """One for each trace among these files and folders."""
    files = case_files(paths)
    stems = Counter(path.stem for path in files)
    return [_read(path, path.stem if stems[path.stem] == 1 else str(path), signatures) for path in files]


def _read(path: Path, name: str, signatures: Mapping[str, Signature]) -> Model:
    documents = read_documents(path)
    cases = [case for case in cases_in(documents, path, signatures) if case.count and case.dtypes]
    if not cases:
        raise UsageError(f"{path} is not a trace, since no case has a `count` and `dtypes`; `phi-run trace` writes one")
    coverage = read_coverage(documents, path)
    calls = [Calls(case.kernel, dtype, case.count, case.name) for case in cases for dtype in case.dtypes or ()]
    # A gap that names a case is of launches which that case counts.
    for gap in (gap for gap in coverage.gaps if not gap.case):
        calls.append(Calls(gap.kernel, gap.dtype or gap.reason.partition(NO_DTYPE)[2], gap.launches))
    return Model(name, path, calls, coverage.shortfalls)
