"""Writes the selected cases into a folder: all of them or, after any error, nothing."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from math import inf
from pathlib import Path

from msgspec.structs import replace

from ...backends.errors import UsageError
from ...cases import SHIPPED
from ...conformance.files.case import CannotHold, Case, DoesNotFit, Series
from ...conformance.files.manifest import MANIFEST, Call, Header, line_of, manifest_text
from ...conformance.inputs.scope import Scope, read_suite
from ...conformance.inputs.suite import Selection
from ...conformance.judge.offline import Invalid, Offline, stand_in
from ...conformance.judge.trial import Settings
from ...reports.files import check_folder
from ...reports.summary import clipped
from .calls import write_call
from .specs import BOARD, Specs

#: `check` too gives these only to a backend that says it can take them.
_LIVE = (Series.CALLERS, Series.OVERFLOW)


@dataclass(frozen=True)
class Written:
    header: Header
    results: int
    files: int
    nbytes: int


class Export:
    def __init__(
        self, specs: Specs, selection: Selection, suites: Sequence[str], settings: Settings, most: int | None
    ) -> None:
        self._specs, self._selection, self._settings, self._most = specs, selection, settings, most
        signatures = specs.signatures
        chosen = [read_suite(text, signatures) for text in suites]
        self._scope = Scope(signatures, selection.kernels, chosen, bool(selection.paths))
        selected = selection.select(signatures, self._scope.kernels(specs.registered))
        #: With the calls of one kernel and dtype together, so that a board loads its code once.
        self.rows = [(case, dtype) for case, dtypes in selected if case.series not in _LIVE for dtype in dtypes]
        self.rows.sort(key=lambda row: (row[0].kernel, row[1]))
        self._left: Counter[str] = Counter()
        self._kept: Counter[tuple[str, str]] = Counter()
        #: The kernels and dtypes of which a call was too large.
        self._limited: set[tuple[str, str]] = set()

    def write(self, folder: Path, advance: Callable[[bool], None]) -> Written:
        """Other files in the folder are left alone."""
        check_folder(folder)
        _require_free(folder, [MANIFEST, *{f"{case.kernel}-{dtype}" for case, dtype in self.rows}])
        made = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(dir=folder, prefix=".phi-run-") as scratch:
                written = self._draft(draft := Path(scratch), advance)
                # The manifest comes last, so that a folder which has one is whole.
                names = sorted((path.name for path in draft.iterdir()), key=MANIFEST.__eq__)
                _require_free(folder, names)
                for name in names:
                    (draft / name).rename(folder / name)
        except OSError as error:
            raise UsageError(f"cannot write into {folder}: {error.strerror}; nothing was exported") from None
        finally:
            for each in (each for each in made if not any(each.iterdir())):
                each.rmdir()
        return written

    def _draft(self, draft: Path, advance: Callable[[bool], None]) -> Written:
        count = 0
        with tempfile.TemporaryFile("w+", dir=draft) as lines:
            for case, dtype in self.rows:
                if calls := self._calls(draft, case, dtype):
                    self._kept[case.kernel, dtype] += 1
                lines.writelines(f"{line_of(call)}\n" for call in calls)
                count += len(calls)
                advance(False)
            header = self._header(count)
            lines.seek(0)
            with (draft / MANIFEST).open("w") as manifest:
                manifest.writelines(manifest_text(header, map(str.rstrip, lines)))
        sizes = [path.stat().st_size for path in draft.rglob("*") if path.is_file()]
        return Written(header, self._kept.total(), len(sizes), sum(sizes))

    def _calls(self, draft: Path, case: Case, dtype: str) -> list[Call]:
        if case.unrecovered:
            return self._leave("whose attributes the trace could not read")
        spec = self._specs.definitions[case.kernel]
        allow = self._settings.of(stand_in(BOARD, spec, dtype), case.kernel, dtype).allow
        offline = Offline(spec, case, dtype, self._settings.seed, allow, self._most or inf)
        try:
            calls = [write_call(draft, spec, case, planned, at, allow) for at, planned in enumerate(offline)]
        except Invalid:
            return self._leave("of invalid arguments, which reach no kernel")
        except (UsageError, DoesNotFit) as error:
            if isinstance(error, CannotHold) and case.dtypes is None:
                return self._leave("whose values or attributes do not suit the dtype")
            where = f"{case.file}:{case.line}: " if case.file else ""
            raise UsageError(f"{where}case {case.name} of {case.kernel} in {dtype}: {error}") from None
        if offline.limited:
            self._limited.add((case.kernel, dtype))
            self._leave(f"{'in part, for calls ' * bool(calls)}with an array of more than {self._most:,} elements")
        partial = offline.limited or offline.unplaced or case.repeat > 1
        return [replace(call, judge=replace(call.judge, partial=partial)) for call in calls]

    def _leave(self, why: str) -> list[Call]:
        self._left[why] += 1
        return []

    def _header(self, count: int) -> Header:
        selection, scope = self._selection, self._scope
        notes = [f"left out of the export: {n:,} result{'s' * (n != 1)} {why}" for why, n in self._left.items()]
        if not count:
            raise UsageError("; ".join(["nothing to export: no selected case calls a kernel", *notes]))
        required = {kernel: dtypes for kernel, dtypes in self._named() if scope.names(kernel)}
        if lost := sorted(self._limited - self._kept.keys()):
            text = f"--max-elements leaves no call of {clipped(', '.join(map(' in '.join, lost)), 400)}"
            if any(kernel in selection.kernels for kernel, _ in lost):
                raise UsageError(f"{text}; raise it, or select less")
            notes.append(text)
        whole = not (selection.paths or selection.kernels or selection.cases or selection.tags or self._limited)
        suites = {
            suite.name: {name: dtypes for name in sorted(suite.kernels) if (dtypes := self._dtypes_of(name))}
            for suite in (scope.suites if whole else ())
        }
        filters = (*selection.cases,), (*selection.tags,), (*selection.dtypes,), bool(selection.paths)
        limited = bool(self._limited)
        return Header(version("phi-run"), self._settings.seed, count, *filters, limited, required, suites, (*notes,))

    def _dtypes_of(self, kernel: str) -> tuple[str, ...]:
        named = self._selection.dtypes
        return tuple(each for each in self._specs.signatures[kernel].dtypes if each in (named or [each]))

    def _named(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each kernel, with the dtypes that --dtype or a user's own case file names."""
        found: dict[str, dict[str, None]] = {}
        for case, dtype in self.rows:
            own = self._scope.files and case.dtypes and case.file and not case.file.is_relative_to(SHIPPED)
            found.setdefault(case.kernel, {}).update({dtype: None} if self._selection.dtypes or own else {})
        return ((kernel, tuple(dtypes)) for kernel, dtypes in found.items())


def _require_free(folder: Path, names: Sequence[str]) -> None:
    for path in (folder / name for name in names):
        if path.exists() or path.is_symlink():
            raise UsageError(f"will not overwrite {path}; remove it, or name another folder with --out")
