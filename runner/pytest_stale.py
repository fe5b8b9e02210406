"""Fails a pytest run over a stale known failure, which no one test can tell."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import Any

import msgspec
import pytest

from ..conformance.gate.known import Known
from ..conformance.gate.known.staleness import stale_reasons
from ..conformance.judge.records import Environment, Result, Run, Verdict
from ..reports.summary import one_line

#: Where a test leaves its rows.
ROWS = pytest.StashKey[list[Result]]()
_KEY = "phi_run"


class Staleness:
    """Under pytest-xdist only the workers collect, so the plan and the rows travel as plain data."""

    def __init__(self) -> None:
        self._planned = Run(Environment(), ())
        self._known = Known(())
        self._rows: dict[tuple[str, ...], Result] = {}
        self._reasons: list[str] = []

    def expect(self, environment: Environment, rows: Iterable[Result]) -> None:
        """A row that no test reports, as after -k or --lf, counts as one that says nothing."""
        self._known = Known(environment.known_failures)
        named = filter(self._known.naming, rows)
        self._planned = Run(environment, tuple(replace(row, verdict=Verdict.ERROR) for row in named))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        rows = [row for row in item.stash.get(ROWS, ()) if call.when == "call" and self._known.naming(row)]
        setattr(report, _KEY, msgspec.to_builtins(rows, enc_hook=lambda number: number.item()))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._rows |= {row.key: row for row in msgspec.convert(getattr(report, _KEY, []), list[Result])}

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if planned := getattr(node, "workeroutput", {}).get(_KEY):
            self._planned = msgspec.convert(planned, Run)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if (output := getattr(session.config, "workeroutput", None)) is not None:
            output[_KEY] = msgspec.to_builtins(self._planned)
            return
        rows = tuple(self._rows.get(row.key, row) for row in self._planned.results)
        self._reasons = list(stale_reasons(replace(self._planned, results=rows)))
        if self._reasons and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for reason in self._reasons:
            terminalreporter.write_line(one_line(f"phi-run: FAILED {reason}"), red=True)
