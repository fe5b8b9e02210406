"""The calls of one row: which of them known failures select or forbid, and all that was wrong in each."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..claims.findings import Cause, Clue, Finding
from ..execute.subject import USUAL, Placement, Watch
from ..inputs.arguments import Arguments
from ..inputs.facts import Facts, facts_of
from ..inputs.footprint import LEAN_BYTES
from ..inputs.when import when
from ..spec.signature import Signature
from .explanation import identical
from .hints import Hints
from .judge import Judge, unlisted
from .misses import KINDS, miss_of
from .records import Orders

# The reference of a user's larger call fits in memory only piece by piece, so only its first fault is known.
_EXAMINED_BYTES = 64 << 20
NO_ORDERS = Orders()


class Forbidden(Exception):
    """A known failure with `skip` selects the call. The message is its reason."""


class Reached(BaseException):
    """The next call is the one over which an earlier worker was lost."""


@dataclass(frozen=True)
class Fault:
    finding: Finding
    facts: Facts
    error: float | None = None
    kinds: tuple[str, ...] = ()

    @property
    def output(self) -> str:
        return self.finding.output.partition("[")[0]


class Ledger:
    """Facts are found only for a call that fails, or that an entry asks about."""

    def __init__(
        self, signature: Signature, threads: int = 1, orders: Orders = NO_ORDERS, watch: Watch = nullcontext
    ) -> None:
        self._signature, self._threads, self._orders, self._watch = signature, threads, orders, watch
        self._call: tuple[Arguments, int, list[str]] | None = None
        self._measured: tuple[Arguments, Facts] | None = None
        self._examined: tuple[object, Mapping[str, Any]] | None = None
        self._faults: dict[tuple[str, Cause, str], Fault] = {}
        self._worded: set[tuple[str, Cause, str]] = set()
        #: What later faults are reported with: which call of the row it is.
        self.clues: tuple[Clue, ...] = ()
        self.made, self.hints = 0, Hints()
        #: The conditions that held of some call, the reasons of the calls not made, and the facts of each, as JSON.
        self.met: set[str] = set()
        self.forbidden: list[str] = []
        self.surveyed: dict[str, None] = {}
        #: The facts of the first call that was left for a process of its own.
        self.withheld: Facts = {}

    @contextmanager
    def watch(self) -> Iterator[None]:
        """Counts the calls, as the worker's pulse does."""
        self.made += 1
        with self._watch():
            yield

    def turn_to(self, arguments: Arguments, placement: Placement = USUAL, concurrent: bool = False) -> None:
        """Faults are now this call's."""
        ways = {"strided": placement.strides, "offset": placement.offsets, "shared": placement.shared}
        ways = [way for way, used in (ways | {"concurrent": concurrent}).items() if used]
        self._call = arguments, placement.threads or self._threads, ways

    def admit(self, arguments: Arguments, placement: Placement = USUAL, concurrent: bool = False) -> None:
        """Comes before each call. Raises Forbidden if it must not be made."""
        self.turn_to(arguments, placement, concurrent)
        orders = self._orders
        open_ = {text for text in orders.whens if text not in self.met} | {text for text, _ in orders.skips}
        if open_:
            facts = self.facts(any(when(text).measures for text in open_))
            holding = {text for text in open_ if when(text).holds(facts)}
            self.met |= holding
            if barring := {text: reason for text, reason in orders.skips if text in holding}:
                if not self.withheld and barring.keys() <= set(orders.isolates):
                    self.withheld = self.facts()
                self.forbidden.append(reason := next(iter(barring.values())))
                raise Forbidden(reason)
        if orders.survey:
            self.surveyed[json.dumps(self.facts())] = None
        if self.made + 1 == orders.lost_at:
            raise Reached

    def facts(self, measured: bool = True) -> Facts:
        if self._call is None:
            return {}
        arguments = self._call[0]
        if not measured:
            return facts_of(self._signature, *self._call, measured=False)
        if not self._measured or self._measured[0] is not arguments:
            self._measured = arguments, facts_of(self._signature, arguments)
        inputs = {name: self._measured[1][name] for name in self._signature.input_names}
        return {**self.facts(measured=False), **inputs}

    @property
    def clean(self) -> bool:
        return not self._faults

    @property
    def well_formed(self) -> bool:
        return all(cause is not Cause.STRUCTURE for _, cause, _ in self._faults)

    def note(self, finding: Finding | None) -> Finding | None:
        """A fault of the present call, or more words for one that is there already."""
        if finding and (finding.cause is not Cause.VALUES or not self._faults):
            self.hints.rule_out()
        if finding:
            self._enter(Fault(finding, self.facts()), reworded=True)
        return finding

    def examine(self, judge: Judge, outputs: Mapping[str, Any], finding: Finding | None = None) -> None:
        """Enter the fault of each output of the present call, and the `finding` that it was first seen to have."""
        facts, tensors, guesses = self.facts(), unlisted(outputs), judge.guesses
        limit = _EXAMINED_BYTES if judge.arguments.own else LEAN_BYTES
        names = list(judge.arguments.leaves) if judge.arguments.nbytes <= limit else []
        if finding:
            # With no output named, no entry for one output can hide the others.
            self._enter(Fault((finding if names else replace(finding, output="")).noting(*self.clues), facts))
        if self._examined and self._examined[0] == (judge, facts) and identical(outputs, self._examined[1]):
            return
        if finding and finding.cause is not Cause.VALUES:
            self.hints.rule_out()
        self.hints.consider(judge, outputs)
        self._examined, judge.guesses = ((judge, facts), outputs) if names else None, False
        with np.errstate(all="ignore"):
            malformed = {name: judge.malformed(name, tensors[name]) for name in names}
            if any(each and (name in judge.spec.returned or judge.leaves_a_choice) for name, each in malformed.items()):
                names = [name for name in names if malformed[name]]
            elif names:
                judge.follow(outputs)
            for name in names:
                seen = finding if finding and finding.mismatch and finding.output == name else None
                fault = malformed[name] or seen or judge.wrong_values(name, tensors)
                if fault:
                    unsized = (judge.expected[name].miss,) * (fault.cause is Cause.VALUES)
                    miss = miss_of(judge, name, tensors[name]) if fault.mismatch else (None, unsized)
                    self._enter(Fault(fault.noting(*self.clues), facts, *miss))
        judge.guesses = guesses

    def _enter(self, fault: Fault, reworded: bool = False) -> None:
        key = json.dumps(fault.facts), fault.finding.cause, fault.output
        if reworded and key not in self._faults and (*key[:2], "") in self._faults:
            key, fault = (*key[:2], ""), replace(fault, finding=replace(fault.finding, output=""))
        if old := self._faults.get(key):
            reworded = reworded and key not in self._worded
            errors = [each.error for each in (old, fault) if each.error is not None]
            kinds = tuple(kind for kind in KINDS if kind in old.kinds + fault.kinds)
            fault = Fault((fault if reworded else old).finding, fault.facts, max(errors, default=None), kinds)
        self._faults[key] = fault
        self._worded.update([key] * reworded)

    def faults(self, first: Finding | None) -> tuple[Fault, ...]:
        """All of them, from the one that the row shows."""
        if first and not any(each.finding.clues is first.clues for each in self._faults.values()):
            self.note(first)
        return tuple(sorted(self._faults.values(), key=lambda each: not first or each.finding.clues is not first.clues))
