"""The tests that the pytest plugin adds. Kernels still run in a worker, so a crash costs one test."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import pytest

from ..backends.errors import OUR_ERROR, UsageError
from ..conformance.claims.findings import Cause
from ..conformance.gate.gate import Exit, decide
from ..conformance.gate.known import Known
from ..conformance.gate.knownfile import with_warnings
from ..conformance.inputs.suite import Selection
from ..conformance.judge.records import Environment, Result, Run, Trivial, Verdict
from ..reports.summary import mostly_declined, one_line
from . import request
from .check.checking import Checker
from .check.plan import Plan
from .check.reproducing import Replay, options_of
from .cli.flags import TIMEOUT
from .pytest_stale import ROWS, Staleness
from .workers.executor import Job

_ROOT = "phi-run"


def _explain(row: Result) -> str:
    return "\n".join(
        filter(None, [f"{row.verdict}: {row.message}", row.detail, row.command and f"reproduce: {row.command}"])
    )


class CaseTest(pytest.Item):
    def __init__(self, *, check: Callable[[], list[Result]], required: tuple[str, ...] | None, **node: Any) -> None:
        """`required` is the Environment's entry for its kernel."""
        super().__init__(**node)
        self._check, self._required = check, required
        self._revised: list[Result] = []

    def runtest(self) -> None:
        row, *self._revised = self.stash[ROWS] = self._check()
        self.add_report_section("call", "kernel output", row.printed)
        # Plain text, which pytest-xdist can carry to the process that decides the exit code.
        outline = (row.kernel, row.case, row.backend, row.dtype, row.verdict, row.message[:200], row.cause or "")
        self.user_properties.append((_ROOT, (*map(str, outline), str(row.trivial or ""), self._required)))
        if row.verdict is Verdict.SKIP:
            pytest.skip(row.message)
        if row.verdict is Verdict.XFAIL:
            pytest.xfail(row.reason or row.message)
        if row.verdict.breaks or row.verdict is Verdict.ERROR:
            pytest.fail(_explain(row), pytrace=False)

    def teardown(self) -> None:
        """An earlier test that damaged the worker has been reported already, so its failure is an error here."""
        for row in (row for row in self._revised if row.verdict.breaks):
            pytest.fail(
                f"the earlier case {row.kernel} {row.case} [{row.dtype}] is at fault. {_explain(row)}", pytrace=False
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class Suite:
    def __init__(self, options: Mapping[str, Sequence[str]]) -> None:
        self._options = options
        self._stack = ExitStack()
        self.staleness = Staleness()
        self._warnings: Sequence[str] = ()
        self._rows: list[Result] = []
        self._required: dict[str, dict[str, tuple[str, ...]]] = {}
        self._notes: tuple[str, ...] = ()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        try:
            items += self._tests(session)
        except UsageError as error:
            raise pytest.UsageError(f"phi-run: {error}") from None
        except Exception as error:
            pytest.exit(f"{OUR_ERROR}:\n{''.join(traceback.format_exception(error))}", Exit.WRONG_REQUEST)

    def _tests(self, parent: pytest.Session) -> Iterator[CaseTest]:
        options = self._options
        try:
            seed, timeout = int([0, *options["seed"]][-1]), float([TIMEOUT, *options["timeout"]][-1])
        except ValueError as error:
            raise UsageError(str(error)) from None
        session = self._stack.enter_context(
            request.open_session(options["backend"], seed, options["allow"], None, 1, timeout)
        )
        known = request.known_failures(list(map(Path, options["known-failures"])))
        if known:
            self._warnings = with_warnings(session.environment("check"), known, session.signatures).warnings
        selection = Selection(
            list(map(Path, options["cases"])),
            kernels=request.listed(options["kernel"]),
            tags=request.listed(options["tag"]),
            dtypes=request.dtype_names(options["dtype"]),
        )
        conditions = options_of({"--timeout": options["timeout"][-1:]})
        scope = options_of({"--suite": options["suite"], "--known-failures": options["known-failures"]})
        checker = Checker(session, Known(known), Replay(selection, conditions, scope))
        plan = Plan(session, selection.kernels, request.listed(options["suite"]), bool(selection.paths))
        self._notes = plan.facts()["notes"]
        planned, outlines = plan.rows(selection), []
        required = plan.required(plan.cases, selection.dtypes)
        for target, rows in planned.items():
            lane = checker.lane(target)
            for case, dtypes in rows:
                for dtype in dtypes:
                    # A user's files may each have a case of the same name.
                    file = [_relative(case.file, parent.config.rootpath)] if options["cases"] and case.file else []
                    name = one_line("::".join([target.label, *file, case.kernel, f"{case.name}[{dtype}]"]))
                    job = Job(case, dtype, session.settings)
                    outlines += [target.outline(job)] if known else []
                    check, must = partial(checker.check, target, lane, job), required[target.label].get(case.kernel)
                    yield CaseTest.from_parent(parent, name=name, nodeid=f"{_ROOT}::{name}", check=check, required=must)
        self.staleness.expect(Environment(known_failures=known, selected=plan.selected(selection)), outlines)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and (outline := dict(report.user_properties).get(_ROOT)):
            kernel, case, backend, dtype, verdict, message, cause, trivial, required = cast(Sequence[Any], outline)
            row = Result(kernel, case, backend, dtype, Verdict(verdict), message, Cause(cause) if cause else None)
            self._rows.append(replace(row, trivial=Trivial(trivial) if trivial else None))
            if required is not None:
                self._required.setdefault(backend, {})[kernel] = tuple(required)

    def pytest_report_collectionfinish(self) -> list[str]:
        return [one_line(f"phi-run: warning: {warning}") for warning in self._warnings]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._stack.close()
        ours = any(row.verdict is Verdict.ERROR for row in self._rows)
        if (
            self._rows
            and (ours or session.exitstatus == pytest.ExitCode.OK)
            and not hasattr(session.config, "workerinput")
        ):
            named = {row.backend: tuple(request.listed(self._options["kernel"])) for row in self._rows}
            run = Run(Environment(named=named, required=self._required), tuple(self._rows))
            decision = decide(run)
            self._notes += (*mostly_declined(run.results), *decision.reasons)
            unchecked = decision.exit is Exit.WRONG_REQUEST and not ours
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED if unchecked else pytest.ExitCode(decision.exit)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for note in self._notes:
            terminalreporter.write_line(one_line(f"phi-run: {note}"))


def _relative(path: Path, root: Path) -> str:
    return str(path.absolute().relative_to(root) if path.absolute().is_relative_to(root) else path)
