"""A kernel that makes a tensor in a form of the backend's own is judged together with the kernels that read it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ...backends.errors import InvalidArgument, Unsupported
from ...backends.protocol import Backend
from ..claims.claim import Outputs
from ..claims.findings import Cause, Clue, Finding, Sign
from ..execute.arena import POISONS
from ..execute.subject import Call, KernelRaised, Subject, Watch
from ..files.case import Case, Written
from ..inputs.arguments import Arguments, Binder
from ..inputs.instances import instance, with_attrs
from ..spec.definition import Definition
from ..spec.making import made_inputs
from .judge import Judge


def handovers(specs: Mapping[str, Definition]) -> dict[str, list[Definition]]:
    """For each reader its maker, and for a maker whose output can be laid bare its readers."""
    found: dict[str, list[Definition]] = {}
    for spec in specs.values():
        for _, made in made_inputs(spec):
            if (maker := specs.get(made.maker.name)) and maker.reference is made.maker.reference:
                found[spec.name] = [maker]
                if not made.opaque:
                    found.setdefault(maker.name, []).append(spec)
    return found


@cache
def _plain_call(maker: Definition, dtype: str, attrs: tuple[tuple[str, Any], ...]) -> Judge:
    case = with_attrs(instance(maker.signature, maker.signature.forms[0], {}, "private"), dict(attrs))
    judge = Judge(maker, Binder(maker, case, dtype, seed=0).first())
    judge.guesses = False
    return judge


class Handover:
    """To a trial it is a Pair. `kin` are those of `handovers` that the backend has."""

    def __init__(self, backend: Backend, spec: Definition, kin: Sequence[Definition], dtype: str, watch: Watch) -> None:
        self._backend, self._dtype, self._watch = backend, dtype, watch
        self._reads = bool(made_inputs(spec))
        self._maker, self._readers = (kin[0], [spec]) if self._reads else (spec, kin)
        self._input, self._domain = made_inputs(self._readers[0])[0]
        #: As a Pair's: an input that has no form of PHI's to depart from.
        self.scratch = [self._input] * self._domain.opaque
        self._made: Outputs = {}
        self._last: Arguments | None = None
        self.clue = Clue(Sign.TOLD, f"it was given the {self._input} that the backend's own {self._maker.name} made")

    def _call(self, spec: Definition, arguments: Arguments) -> Call:
        return Subject(self._backend, spec.signature, 1, self._watch).call(arguments, POISONS[0])

    def _bound(self, spec: Definition, known: Mapping[str, Any]) -> Arguments:
        inputs = {name: Written(known[name]) for name in spec.signature.input_names if name in known}
        case = Case(
            spec.name, "private", inputs, {n: known[n] for n in spec.signature.attrs if n in known}, generated=True
        )
        return Binder(spec, case, self._dtype, seed=0, device=self._backend.device).first()

    def is_private(self, arguments: Arguments) -> bool:
        """A maker that gives PHI's form on a plain call with these attributes, or cannot make it, is held to that."""
        if self._domain.opaque:
            return True
        given = (
            self._domain.source(arguments.values[self._input], arguments.values) if self._reads else arguments.values
        )
        if given is None or self._domain.binding(given):
            return False
        attrs = tuple((name, given[name]) for name in self._maker.signature.attrs if name in given)
        judge, name = _plain_call(self._maker, self._dtype, attrs), self._domain.output
        try:
            outputs = self._call(self._maker, judge.arguments).outputs
        except (KernelRaised, Unsupported):
            return False
        with np.errstate(all="ignore"):
            return outputs is not None and bool(
                judge.malformed(name, outputs[name]) or judge.wrong_values(name, outputs)
            )

    def require_drawn(self, case: Case) -> None:
        """A written input serves too."""

    def fed(self, arguments: Arguments) -> Arguments:
        """For a reader, with what the backend's maker makes in place of its input."""
        if not self._reads or arguments is self._last or isinstance(arguments.shapes, InvalidArgument):
            return arguments
        given = self._domain.source(arguments.values[self._input], arguments.values)
        made = given and self._call(self._maker, self._bound(self._maker, given)).outputs
        if not made:
            raise Unsupported(f"the backend's own {self._maker.name} did not make this {self._input}")
        self._made, self._last = made, replace(arguments, saved={self._input: made[self._domain.output]})
        return self._last

    def shown(self, arguments: Arguments, outputs: Outputs) -> Outputs | Finding:
        """A maker's outputs in PHI's form, or a reader's unless they disagree with the maker's."""
        if self._reads:
            fresh = self._last is not None and arguments.values is self._last.values
            words = fresh and self._domain.disagreement(arguments.values, self._made, outputs)
            return Finding.of(Cause.VALUES, Sign.TOLD, words).noting(self.clue) if words else outputs
        name = self._domain.output
        for reader in self._readers:
            taken, made = made_inputs(reader)[0]
            if known := made.probe(reader, arguments.values, outputs):
                blank = np.zeros(arguments.leaves[name].shape, arguments.leaves[name].dtype)
                probe = replace(self._bound(reader, {**known, taken: blank}), saved={taken: outputs[name]})
                if (call := self._call(reader, probe)).finding:
                    return call.finding.noting(Clue(Sign.TOLD, f"that was {reader.name}, reading its {name}"))
                return {**outputs, name: made.revealed(arguments.values, call.outputs or {})}
        raise Unsupported(f"{name} is not in PHI's form, and no kernel of the backend can lay it bare")
