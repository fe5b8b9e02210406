"""The trial of an exported case. Its arguments are read, never drawn again, and so is what the kernel made of them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ...backends.device import HOST
from ...backends.dtypes import DTYPES, is_floating
from ...backends.errors import InvalidArgument, UsageError
from ...backends.prototype import Kind
from ..claims.findings import Cause, Clue, Finding, Sign
from ..execute.arena import POISONS
from ..execute.returned import asked_for, flatten, owner
from ..execute.subject import USUAL, Call, Placement
from ..files import case as cases
from ..files import manifest
from ..files.case import Case, Expectation, Listed, Written
from ..files.flat import assembled, read_exported
from ..files.manifest import Entry, Role, attribute_number
from ..inputs.arguments import Arguments
from ..inputs.footprint import footprint
from ..spec.definition import Definition, leaves_of
from ..spec.forms import Form
from .answers import answer_to
from .explanation import explained
from .judge import Judge
from .ledger import Forbidden, Ledger
from .piecewise import judge_for
from .series import Step
from .sweep import Sweep
from .trial import Trial


def _tensors(entries: Mapping[str, Entry | None], folder: Path) -> dict[str, Any]:
    return {name: assembled(name, entries, partial(read_exported, folder)) for name in entries if name == owner(name)}


def _attrs(spec: Definition, stored: Mapping[str, Any]) -> dict[str, Any]:
    signature, found = spec.signature, {}
    for name, value in stored.items():
        textual = name in signature.attrs and signature.attrs[name].kind in (Kind.STRING, Kind.DTYPE)
        found[name] = signature.attribute(name, value if textual else attribute_number(value), rounded=False)
    return found


def arguments_of(spec: Definition, call: manifest.Call, folder: Path) -> Arguments:
    """An attribute or an optional input that a later release adds gets its default."""
    signature, terms, dtype = spec.signature, call.judge, DTYPES[call.dtype]
    inputs, attrs = _tensors(call.inputs, folder), signature.defaults | _attrs(spec, call.attrs)
    lacking = [each.name for each in signature.inputs if inputs.get(each.name) is None and not each.optional]
    lacking += [name for name, each in signature.attrs.items() if each.required and attrs[name] is None]
    if odd := [*lacking, *(inputs.keys() - set(signature.input_names))]:
        raise UsageError(f"the manifest and the specification of {spec.name} disagree on {', '.join(odd)}")
    values = dict.fromkeys(signature.input_names) | inputs | attrs
    try:
        shapes = spec.validate(values)
    except InvalidArgument as refusal:
        raise UsageError(f"the specification of {spec.name} refuses {folder / call.prefix}*: {refusal}") from None
    wanted = signature.wanted(terms.wanted)
    dtypes = {each.name: spec.dtype_of(each, dtype, values) for each in signature.outputs}
    judged = (leaves_of(each, shapes, dtypes[each.name]) for each in signature.outputs if each.name in wanted)
    leaves = {name: leaf for each in judged for name, leaf in each.items()}
    nbytes = footprint(signature, values, leaves.values(), signature.read_by(wanted), HOST)
    before = _tensors(call.unrounded, folder) | _attrs(spec, terms.written)
    unrounded = values | before if before else None
    arguments = Arguments(values, dtype, wanted, shapes, leaves, terms.origin, nbytes, terms.own, unrounded, dtypes)
    if odd := [name for name in (*asked_for(signature, arguments), *leaves) if not call.outputs.get(name)]:
        raise UsageError(f"the manifest lacks the output {odd[0]} of {folder / call.prefix}*")
    return arguments


def case_of(call: manifest.Call, folder: Path) -> Case:
    """What a trial needs of the case whose first call this is. It has no inputs to draw from."""
    terms = call.judge
    expected = {
        name: Listed(tuple(map(Written, each))) if isinstance(each, list) else Written(each)
        for name, each in _tensors(call.expected, folder).items()
    }
    return Case(
        call.kernel,
        call.case,
        expect=Expectation(expected, terms.error, terms.message),
        tolerance=terms.tolerance,
        generated=not terms.own,
        sweep=cases.Sweep(Form({}), (), {}, {}) if terms.role is Role.SERIES else None,
        count=terms.launches,
    )


def _poison_tells(spec: Definition, arguments: Arguments) -> bool:
    """Bytes of 0xFF are also the integer -1, and a NaN that an input may pass on."""
    inputs = flatten({name: arguments.values[name] for name in spec.signature.input_names}).values()
    passed_on = any(is_floating(each.dtype) and bytes(POISONS[:1]) * 4 in each.tobytes() for each in inputs)
    return not passed_on and all(is_floating(leaf.dtype) for leaf in arguments.leaves.values())


@dataclass(kw_only=True)
class Replay(Trial):
    folder: Path
    calls: Sequence[manifest.Call]

    def __post_init__(self) -> None:
        self.settings = self.settings.of(self.backend, self.spec.name, self.dtype)
        self.ledger = Ledger(self.spec.signature, orders=self.orders)
        self._unguarded, self._detail = {}, ""
        self.arguments = self._turn_to(self.calls[0])

    def _turn_to(self, call: manifest.Call) -> Arguments:
        self._present = call
        return arguments_of(self.spec, call, self.folder)

    def _invoke(self, arguments: Arguments, poison: int, placement: Placement = USUAL) -> Call:
        self.ledger.admit(arguments)
        with self.ledger.watch():
            answer = answer_to(self._present, self.folder)
        return Call(poison, None, answer) if isinstance(answer, Finding) else Call(poison, answer)

    def _faults(self, judge: Judge, expect: Expectation) -> Iterator[Finding | None]:
        if self.case.sweep:
            yield from self._walk(self._steps(), expect)
            return
        yield self._repeat(judge, 1)
        undecided = judge.undecided
        for call in (call for call in self.calls if call.judge.role is Role.SECOND):
            with suppress(Forbidden):
                again = judge_for(self.spec, self._turn_to(call), self.settings.allow)
                yield self._repeat(again, 1)
                undecided = again.undecided and undecided
        yield from self._walk(self._steps(), expect)
        self.ledger.turn_to(judge.arguments)
        yield self.ledger.note(undecided)

    def _steps(self) -> Iterator[Step]:
        for call in (call for call in self.calls if call.judge.role in (Role.SERIES, Role.FURTHER)):
            arguments = self.arguments if call is self.calls[0] else self._turn_to(call)
            yield Step(arguments, (Clue(Sign.SWEPT, call.judge.where),) * bool(call.judge.where))

    def _explained(
        self,
        judge: Judge,
        calls: list[Call],
        start: int,
        placement: Placement,
        stale: Mapping[str, Any] | None = None,
        again: bool = True,
    ) -> Finding | None:
        """The kernel cannot be called again, so there is only the one poison that a board may fill outputs with."""
        last = replace(calls[-1], poison=POISONS[0])
        if last.finding is None or last.outputs is None:
            return last.finding
        telling = last.finding.cause is Cause.VALUES and _poison_tells(self.spec, judge.arguments)
        finding = explained([last], last, None) if telling else last.finding
        return finding.noting(Clue(Sign.FILES, self.folder / self._present.prefix))


@dataclass(kw_only=True)
class SweepReplay(Replay, Sweep):
    """Of a range of bit patterns."""
