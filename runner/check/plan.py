"""What a request asks of each backend of a session."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...backends.errors import UsageError
from ...backends.names import built_in, compiled_file, is_paddle_device
from ...cases import SHIPPED
from ...conformance.files.case import EVERY_CASE, Case
from ...conformance.inputs.instances import usual_dtype
from ...conformance.inputs.probes.sweeps import is_chunk
from ...conformance.inputs.scope import Scope, read_suite
from ...conformance.inputs.suite import Rows, Selection
from ...conformance.judge.records import Result, Selected
from ...reports.listing import reach_note
from ...reports.summary import clipped
from ..workers.session import Session, Target


class Plan:
    def __init__(self, session: Session, globs: Sequence[str], suites: Sequence[str], files: bool = False) -> None:
        self._session, specified = session, session.signatures
        self.scope = Scope(specified, globs, [read_suite(text, specified) for text in suites], files)
        #: C++ files and device plugins, each of which is about the kernels and dtypes that it registers.
        self._own = [each for each in session.targets if compiled_file(each.flag) or is_paddle_device(each.flag)]
        self.kernels = {target: self._kernels_of(target) for target in session.targets}
        reached = set().union(*self.kernels.values())
        #: Those that any backend gets.
        self.reached = [name for name in specified if name in reached]
        #: The cases that `rows` chose.
        self.cases: list[Case] = []

    def _kernels_of(self, target: Target) -> list[str]:
        if target in self._own:
            own = {kernel for kernel, _ in target.description.kernels - target.description.borrowed}
            return self.scope.kernels(own, core=False)
        if self._own and self.scope.default and built_in(target.flag):
            # It is there to be compared with those.
            return self.scope.kernels(set().union(*(each.kernels for each in self._own)), core=False)
        return self.scope.kernels(target.kernels, bool(built_in(target.flag)))

    def rows(self, selection: Selection) -> dict[Target, Rows]:
        registered = set().union(*(target.kernels for target in self.kernels))
        absent = {name for name in self.reached if name not in registered and not self.scope.itemises(name)}
        selected = selection.select(self._session.signatures, self.reached, absent)
        self.cases = [case for case, _ in selected]
        planned = {target: list(self._rows_of(target, selected, selection.dtypes)) for target in self.kernels}
        if selection.exhaustive and not any(
            is_chunk(case) and (case.kernel, "float32") in target.description.kernels
            for target, rows in planned.items()
            for case, _ in rows
        ):
            raise UsageError(
                "--exhaustive applies to nothing here: it needs a pointwise kernel of one input that the backend has "
                "in float32, such as --kernel tanh, and no case file, --dtype, --case or --tag that leaves it out"
            )
        return planned

    def _rows_of(
        self, target: Target, selected: Sequence[tuple[Case, Sequence[str]]], named: Sequence[str]
    ) -> Iterator[tuple[Case, Sequence[str]]]:
        mine, gaps = set(self.kernels[target]), {}
        asked: dict[str, set[str]] = defaultdict(set)
        for case, offered in (each for each in selected if each[0].kernel in mine):
            dtypes = target.description.dtypes_for(case, offered)
            asked[case.kernel].update(named or self._written_dtypes(case))
            if target in self._own and case.kernel in target.kernels and not (named or self._written_dtypes(case)):
                dtypes = [dtype for dtype in dtypes if (case.kernel, dtype) in target.description.kernels]
            if target in self._own or not self.scope.itemises(case.kernel):
                lacking = [dtype for dtype in dtypes if (case.kernel, dtype) not in target.description.kernels]
                gaps.setdefault(case.kernel, {}).update(dict.fromkeys(lacking))
                dtypes = [dtype for dtype in dtypes if dtype not in lacking]
            if dtypes:
                yield case, dtypes
        for kernel, lacking in gaps.items():
            if lacking:
                # So that a known failure for one named dtype cannot excuse another.
                each = [dtype for dtype in lacking if kernel in target.kernels or dtype in asked[kernel]]
                yield Case(kernel, EVERY_CASE), each or [usual_dtype(lacking)]

    def _written_dtypes(self, case: Case) -> Sequence[str]:
        """Those that a user's own case file names."""
        own = self.scope.files and case.file and not case.file.resolve().is_relative_to(SHIPPED.resolve())
        return case.dtypes or () if own else ()

    def required(self, cases: Iterable[Case], named: Sequence[str]) -> dict[str, dict[str, tuple[str, ...]]]:
        """For the Environment, given the cases that were selected and the dtypes of --dtype."""
        scope, signatures, written = self.scope, self._session.signatures, defaultdict(set)
        for case in cases:
            written[case.kernel].update(self._written_dtypes(case))
        found = {}
        for target, kernels in self.kernels.items():
            mine = found[target.label] = {}
            for kernel in (kernel for kernel in kernels if kernel in written):
                dtypes = tuple(each for each in signatures[kernel].dtypes if each in (named or written[kernel]))
                if scope.names(kernel) or (dtypes and kernel in target.kernels):
                    mine[kernel] = dtypes
        return found

    def without_repeated_skips(self, rows: Iterable[Result]) -> Iterator[Result]:
        """For `bench`, where all backends meet each workload."""
        targets, seen = {target.label: target for target in self.kernels}, set()
        for row in rows:
            target = targets[row.backend]
            gap = row.backend, row.kernel, row.dtype * (row.kernel in target.kernels)
            if (row.kernel, row.dtype) in target.description.kernels or self.scope.itemises(row.kernel):
                yield row
            elif row.kernel in self.kernels[target] and gap not in seen:
                seen.add(gap)
                yield row

    def whole_suites(self, selection: Selection) -> dict[str, dict[str, tuple[str, ...]]]:
        """For the Environment. No filter but that of dtypes may have left anything out."""
        if selection.paths or selection.kernels or selection.cases or selection.tags:
            return {}
        dtypes = {
            name: tuple(each for each in self._session.signatures[name].dtypes if each in (selection.dtypes or [each]))
            for name in self.reached
        }
        return {
            suite.name: {name: dtypes[name] for name in sorted(suite.kernels) if dtypes.get(name)}
            for suite in self.scope.suites
        }

    def selected(self, selection: Selection) -> tuple[Selected, ...]:
        """For the Environment, so that a known failure is stale only after a run that tested all of it."""
        found = []
        for target, kernels in self.kernels.items():
            ran, left, borrowed = {}, {}, {}
            for kernel, dtype in sorted(target.description.kernels):
                side = ran if kernel in kernels and dtype in (selection.dtypes or [dtype]) else left
                for each in (side, borrowed) if (kernel, dtype) in target.description.borrowed else (side,):
                    each[kernel] = f"{each.get(kernel, '')} {dtype}".lstrip()
            filters = (*selection.cases,), (*selection.tags,), bool(selection.paths)
            found.append(Selected(target.label, ran, left, *filters, borrowed))
        return tuple(found)

    def facts(self) -> dict[str, Any]:
        """The fields of the run's Environment that say what was asked for, and what was left out."""
        scope = self.scope
        notes = []
        for target, kernels in self.kernels.items():
            notes += [f"{target.label}: {note}" for note in target.description.notes]
            if not target.description.guards and "address" not in target.flag:
                notes.append(f"{target.label} has no guard bands, so a write outside an array may go unseen")
            if target.cards:
                notes.append(f"each case of {target.label} ran on one card, so its pass says nothing of the others")
            for kernel, why in target.description.differing.items():
                if kernel in kernels or (scope.default and target in self._own):
                    notes.append(f"{kernel} on {target.label} cannot be judged, since {why}")
            if unjudged := target.description.unjudged:
                notes.append(
                    f"{target.label} also registers {clipped(', '.join(unjudged), 400)}, which cannot be judged here"
                )
            if pairs := sorted(f"{k} in {dtype}" for k, dtype in target.description.unspecified if k in kernels):
                more = f" and {len(pairs) - 4} more" * (len(pairs) > 4)
                notes.append(
                    f"not checked, since no specification has the dtype: {', '.join(pairs[:4])}{more} on {target.label}"
                )
            if scope.default and not self._own and len(kernels) < len(scope.specified):
                notes.append(reach_note(target.label, len(kernels), len(scope.specified), bool(built_in(target.flag))))
        named = {target.label: tuple(scope.globs) for target in self.kernels if scope.globs}
        return {"named": named, "notes": tuple(notes)}
