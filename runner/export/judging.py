"""Judges the outputs in an export's folder, into the results that `check` would give."""

import glob
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...backends.errors import Misspecified, UsageError, suggestion
from ...conformance.claims.findings import Cause, Clue, Finding, Sign
from ...conformance.files.case import EVERY_CASE, Case, DoesNotFit
from ...conformance.files.manifest import OUTPUT, Call, Header, Key, Manifest, Role
from ...conformance.gate.known import Known
from ...conformance.gate.knownfile import with_warnings
from ...conformance.inputs.instances import usual_dtype
from ...conformance.inputs.machine import hardware, software
from ...conformance.inputs.scope import matches
from ...conformance.inputs.suite import Selection
from ...conformance.judge.offline import stand_in
from ...conformance.judge.profile import profiled
from ...conformance.judge.records import Environment, Result, Run, Selected, Trivial, Verdict
from ...conformance.judge.replay import Replay, SweepReplay, case_of
from ...conformance.judge.trial import Outcome
from ...conformance.judge.trivial import triviality
from ...conformance.kernels import SPECS
from ...conformance.numerics.allowances import flag_text
from ...reports.screen import progress
from .. import request
from ..workers.executor import Job
from ..workers.faults import unexpected
from ..workers.process import cores
from .specs import BOARD, load_specs

_UNSEEN = (
    "only the output files were judged, not stray writes, changed inputs, alignment, strides, threads or repeated calls"
)

#: A kernel and a dtype.
Pair = tuple[str, str]


@dataclass(frozen=True)
class FolderRequest:
    """A request to judge a folder."""

    folder: Path
    selection: Selection
    name: str | None = None
    #: A file with specifications.
    backend: str | None = None
    allow: Sequence[str] = ()
    lists: Sequence[Path] = ()

    def run(self, strict: bool = False, survey: bool = False) -> Run:
        """With `survey`, rows keep what a list of known failures is written from."""
        return _Judging(self, survey).run(strict)

    def command(self, row: Result) -> str:
        """The one that judges this row again."""
        case = "".join(char if char.isprintable() else "?" for char in glob.escape(row.case))
        options = [("--kernel", row.kernel), *[("--case", case)] * (row.case != EVERY_CASE), ("--dtype", row.dtype)]
        options += [("--name", self.name), ("--backend", self.backend), *(("--allow", each) for each in self.allow)]
        options += [("--known-failures", str(path)) for path in self.lists]
        words = ["phi-run", "judge", f"{'./' * str(self.folder).startswith('-')}{self.folder}"]
        for flag, value in options:
            words += [] if not value else [f"{flag}={value}"] if value.startswith("-") else [flag, value]
        return shlex.join(words)


def _chosen(keys: Collection[Key], selection: Selection) -> dict[Pair, list[Key]]:
    """Raises UsageError for a filter that matches nothing."""
    filters = {"kernel": selection.kernels, "case": selection.cases, "dtype": selection.dtypes}
    found = [
        key
        for key in keys
        if all(any(matches(getattr(key, what), each) for each in globs or "*") for what, globs in filters.items())
    ]
    given = [(what, each) for what, globs in filters.items() for each in globs]
    for what, each in given:
        names = {getattr(key, what) for key in keys}
        if not any(matches(name, each) for name in names):
            raise UsageError(f"no {what} of the export matches {each!r}{suggestion(each, names)}")
    for what, each in given:
        if not any(matches(getattr(key, what), each) for key in found):
            raise UsageError(f"nothing of --{what} {each} would be judged: the other filters leave out all its cases")
    pairs: dict[Pair, list[Key]] = defaultdict(list)
    for key in found:
        pairs[key.kernel, key.dtype].append(key)
    return pairs


class _Judging:
    def __init__(self, asked: FolderRequest, survey: bool) -> None:
        self._asked, self._folder, self._name = asked, asked.folder, asked.name or BOARD
        self._manifest, self._specs = Manifest(asked.folder), load_specs(asked.backend)
        self._settings = request.settings_of(self._manifest.header.seed, asked.allow)
        self._known = Known(request.known_failures(asked.lists), survey)
        self._chosen = _chosen(self._manifest.cases, asked.selection)
        for kernel, dtype in self._chosen:
            if kernel not in self._specs.signatures:
                advice = "if it is your own, name the file that specifies it with --backend"
                raise UsageError(f"{self._manifest.path}: unknown kernel {kernel!r}; {advice}")
            self._specs.signatures[kernel].require_dtype(dtype)
        self._survey_files()

    def _calls(self, key: Key) -> list[Call]:
        return list(map(self._manifest.call, self._manifest.cases[key]))

    def _survey_files(self) -> None:
        """Finds the kernels for which the board wrote anything, those that it says it lacks, and stray outputs."""
        there = set(glob.glob(f"*/*{OUTPUT}", root_dir=self._folder))
        self._stray, self._answered, marked = set(there), set[Pair](), set[Pair]()
        for key in self._manifest.cases:
            for call in self._calls(key):
                self._stray.difference_update([call.status, call.absent], call.answers)
                if not there.isdisjoint([call.status, *call.answers]):
                    self._answered.add((key.kernel, key.dtype))
                if call.absent in there:
                    marked.add((key.kernel, key.dtype))
        # A mark from before the kernel was written hides none of its outputs.
        self._absent = marked - self._answered
        self._present = {(key.kernel, key.dtype) for key in self._manifest.cases} - self._absent

    def run(self, strict: bool) -> Run:
        rows, interrupted = list(self._lacking()), False
        present = {pair: keys for pair, keys in self._chosen.items() if pair in self._present}
        with progress(sum(map(len, present.values()))) as advance:
            try:
                for pair, keys in present.items():
                    found = []
                    try:
                        for key in keys:
                            found.append(row := self._row(key))
                            advance(row.verdict.breaks)
                    finally:
                        rows += found if pair in self._answered else self._unanswered(keys, found)
            except KeyboardInterrupt:
                interrupted = True
        return Run(replace(self._environment(), strict=strict, interrupted=interrupted), tuple(rows))

    def _lacking(self) -> Iterator[Result]:
        """As `check` has it: one skip for a kernel that the board lacks, and one for each dtype of one that it has."""
        lacking: dict[str, list[str]] = defaultdict(list)
        for kernel, dtype in (pair for pair in self._chosen if pair in self._absent):
            lacking[kernel].append(dtype)
        header, has = self._manifest.header, {kernel for kernel, _ in self._present}
        for kernel, dtypes in lacking.items():
            named = (*header.dtypes, *header.required.get(kernel, ()), *self._asked.selection.dtypes)
            for dtype in [each for each in dtypes if kernel in has or each in named] or [usual_dtype(dtypes)]:
                what, cause = (f"no {dtype} kernel", None) if kernel in has else ("no such kernel", Cause.ABSENT)
                row = self._plain(
                    Key(kernel, dtype, EVERY_CASE, ""), Outcome(Verdict.SKIP, None, f"the backend has {what}")
                )
                yield self._known.applied(replace(row, cause=cause))

    def _unanswered(self, keys: Sequence[Key], rows: list[Result]) -> list[Result]:
        """A kernel that left no file at all is one failure, and not one for each of its cases."""
        lost = [row for row in rows if row.verdict.breaks and row.cause is Cause.STRUCTURE]
        if len(lost) < 2:
            return rows
        call = self._calls(keys[0])[0]
        told = (
            f"so is every other output of its {len(keys):,} cases; "
            f"if the board lacks this kernel, have it write {self._folder / call.absent}"
        )
        clues = (
            Clue(Sign.NO_FILE, self._folder / call.answers[0] if call.answers else call.status),
            Clue(Sign.TOLD, told),
        )
        key = Key(call.kernel, call.dtype, EVERY_CASE, "")
        row = self._known.applied(self._plain(key, Outcome(Verdict.FAIL, Finding(Cause.STRUCTURE, clues))))
        return [row, *(each for each in rows if not (each.verdict.breaks and each.cause is Cause.STRUCTURE))]

    def _plain(self, key: Key, outcome: Outcome, launches: int = 0) -> Result:
        job = Job(Case(key.kernel, key.case, count=launches), key.dtype, self._settings)
        family = SPECS[key.kernel].family if key.kernel in SPECS else ""
        row = job.row(self._name, outcome, file=key.source, family=family)
        return replace(row, command=self._asked.command(row)) if row.verdict.breaks else row

    def _row(self, key: Key) -> Result:
        outline = self._plain(key, Outcome(Verdict.SKIP))
        if skipped := self._known.skipped(outline):
            return skipped
        try:
            return self._known.applied(self._judged(key, outline))
        except Misspecified as error:
            outcome = Outcome(Verdict.ERROR, Finding.of(Cause.INTERNAL, Sign.TOLD, str(error)))
        except DoesNotFit as error:
            outcome = Outcome(Verdict.SKIP, Finding.of(Cause.NO_ROOM, Sign.TOLD, str(error)))
        except (UsageError, OSError) as error:
            where = f"{self._folder}: case {key.case} of {key.kernel} in {key.dtype}"
            outcome = Outcome(Verdict.FAIL, Finding.of(Cause.BAD_CASE, Sign.TOLD, f"{where}: {error}"))
        except Exception as error:
            outcome = unexpected(error)
        return self._plain(key, outcome)

    def _judged(self, key: Key, outline: Result) -> Result:
        calls, spec = self._calls(key), self._specs.definitions[key.kernel]
        terms, case = calls[0].judge, case_of(calls[0], self._folder)
        trial = (SweepReplay if terms.role is Role.SWEEP else Replay)(
            *(stand_in(self._name, spec, key.dtype, terms.allow), spec, case, key.dtype, self._settings),
            orders=self._known.orders(outline),
            folder=self._folder,
            calls=calls,
        )
        outcome, ledger = replace(trial.run(), detail=""), trial.ledger
        if outcome.verdict is Verdict.SKIP and not outcome.finding:
            outcome = replace(outcome, finding=Finding.of(Cause.DECLINED, Sign.TOLD, outcome.message))
        row = replace(
            self._plain(key, outcome, case.count),
            case_bytes=trial.arguments.nbytes * outcome.verdict.breaks,
            declared=flag_text(trial.settings.allow - self._settings.allow),
            met=tuple(sorted(ledger.met)),
            calls_left=terms.partial or bool(ledger.forbidden),
            calls=tuple(ledger.surveyed),
        )
        if outcome.verdict in (Verdict.PASS, Verdict.SKIP):
            refused = outcome.verdict is Verdict.PASS and trial.outputs is None
            trivial = Trivial.INVALID if refused else triviality(trial.arguments, spec.signature.input_names)
            row = replace(row, trivial=trivial)
        return profiled(row, trial.bands, trial.inputs.size) if isinstance(trial, SweepReplay) else row

    def _environment(self) -> Environment:
        """Its command is `check`, whose rules on what must run hold here too."""
        header, selection, name = self._manifest.header, self._asked.selection, self._name
        narrowed = selection.kernels or selection.cases or selection.dtypes
        environment = Environment(
            *(hardware(cores()), software() | {"export": header.release}, {name: ""}, "check", header.seed),
            allow=tuple(sorted(each.value for each in self._settings.allow)),
            known_failures=tuple(self._known.entries),
            selected=() if header.limited else (self._selected(header),),
            named={name: tuple(selection.kernels)} if selection.kernels else {},
            required={name: self._required(header)},
            suites={} if narrowed else header.suites,
            notes=(*header.notes, _UNSEEN),
        )
        environment = with_warnings(environment, environment.known_failures, self._specs.signatures)
        return replace(environment, warnings=(*environment.warnings, *self._stray_warning()))

    def _required(self, header: Header) -> dict[str, tuple[str, ...]]:
        selection, found = self._asked.selection, {}
        for kernel in dict.fromkeys(kernel for kernel, _ in self._chosen):
            named = dict.fromkeys(selection.dtypes or header.required.get(kernel) or header.dtypes)
            dtypes = tuple(dtype for dtype in named if (kernel, dtype) in self._chosen)
            has = any(kernel == each for each, _ in self._present)
            if kernel in header.required or kernel in selection.kernels or (dtypes and has):
                found[kernel] = dtypes
        return found

    def _selected(self, header: Header) -> Selected:
        """The board may have what was not exported, so a known failure that names more is never stale."""
        ran, left = {}, {}
        for kernel, signature in self._specs.signatures.items():
            for dtype in (dtype for dtype in signature.dtypes if (kernel, dtype) not in self._absent):
                side = ran if (kernel, dtype) in self._chosen else left
                side[kernel] = f"{side.get(kernel, '')} {dtype}".lstrip()
        asked = tuple(self._asked.selection.cases)
        # With a filter at both ends, no glob is known to have been judged whole.
        cases = ("",) if asked and header.cases else asked or header.cases
        return Selected(self._name, ran, left, cases, header.tags, header.files)

    def _stray_warning(self) -> Iterator[str]:
        if self._stray:
            more = f" and {len(self._stray) - 1:,} more" * (len(self._stray) > 1)
            yield (
                f"no call of this export writes {self._folder / min(self._stray)}{more}; "
                "are they from another export, such as one with another seed?"
            )
