"""What a forward kernel saves for its gradient is the backend's own business, so the two are judged together.

A backend that saves PHI's form on a few plain calls is held to it in all, and its kernels are judged apart. Its
gradient still gets any scratch that the forward kernel returns, since cuDNN's reads reserve_space even if it is empty.
The gradient of a call that makes random draws always gets what the backend's own forward kernel made with them.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ...backends.errors import InvalidArgument, Unsupported
from ...backends.protocol import Backend
from ...backends.tensors import Shape
from ..claims.claim import Outputs
from ..claims.findings import Clue, Finding, Sign
from ..execute.arena import POISONS
from ..execute.subject import Call, KernelRaised, Subject, Watch
from ..files.case import Case, Generated, Listed, Source, Written
from ..inputs.arguments import Arguments, Binder
from ..inputs.instances import instance
from ..numerics.allowances import Allowed
from ..spec.definition import Definition
from .judge import Judge
from .piecewise import judge_for

# The extents of those calls: a device may pack only what fills its words.
_PROBED = (7, 64)


def partners(specs: Mapping[str, Definition]) -> dict[str, Definition]:
    """For each kernel with private outputs its gradient, and for that gradient the kernel."""
    found = {}
    for spec in specs.values():
        of = spec.gradient and specs.get(spec.gradient.of.name)
        if of and spec.gradient and of.reference is spec.gradient.of.reference and _private(of):
            found |= {spec.name: of, of.name: spec}
    return found


def _private(spec: Definition) -> list[str]:
    return [each.name for each in spec.prototype.outputs if each.private]


def _written(tensor: Any) -> Source:
    return Listed(tuple(map(Written, tensor))) if isinstance(tensor, list) else Written(tensor)


@cache
def _probes(forward: Definition, dtype: str) -> list[Judge]:
    form = forward.signature.forms[0]
    cases = (instance(forward.signature, form, dict.fromkeys(form.symbols[-2:], n), "private") for n in _PROBED)
    return [Judge(forward, Binder(forward, case, dtype, seed=0).first()) for case in cases]


class Pair:
    """`spec` is the one under trial. A private output that is a choice is a mask, which a tensor of ones reveals."""

    def __init__(
        self, backend: Backend, spec: Definition, partner: Definition, dtype: np.dtype, allow: Allowed, watch: Watch
    ) -> None:
        self._backend, self._dtype, self._allow, self._watch = backend, dtype.name, allow, watch
        self._backward = spec.gradient is not None
        self._forward, self._gradient = (partner, spec) if self._backward else (spec, partner)
        assert self._gradient.gradient is not None
        self._names, self._upstream = self._gradient.gradient.names, self._gradient.gradient.upstream
        self._private = _private(self._forward)
        self._masks = [name for name in self._private if name in self._forward.returned]
        #: Where all else has PHI's form, the outputs that have no form at all.
        self.scratch: list[str] = []
        self._last: Arguments | None = None
        self.clue = Clue(Sign.PRIVATE, self._gradient.name, " and ".join(self._private), self._forward.name)

    def _call(self, spec: Definition, arguments: Arguments) -> Call:
        return Subject(self._backend, spec.signature, 1, self._watch).call(arguments, POISONS[0])

    def is_private(self) -> bool:
        """Whether the kernel under trial needs its partner.

        A kernel that cannot make these calls is held to PHI's form, and its own rows say why it cannot.
        """
        empty: dict[str, None] = {}
        for probe in _probes(self._forward, self._dtype):
            try:
                outputs = self._call(self._forward, probe.arguments).outputs or {}
            except (KernelRaised, Unsupported):
                continue
            judge = replace(probe, allow=self._allow) if self._allow else probe
            judge.guesses = False
            for name in filter(outputs.__contains__, self._private):
                if isinstance(outputs[name], list):
                    # A list, such as einsum's inner_cache, has no form of PHI's to be held to.
                    return True
                if name not in probe.arguments.leaves and not outputs[name].size:
                    empty[name] = None
                    continue
                if name not in probe.arguments.leaves or judge.malformed(name, outputs[name]):
                    return True
                with np.errstate(all="ignore"):
                    if judge.wrong_values(name, outputs):
                        return True
        self.scratch = [name for name in empty if self._backward and name in self._names]
        if self.scratch:
            given = " and ".join(self.scratch)
            self.clue = Clue(Sign.TOLD, f"it was given the {given} that the backend's own {self._forward.name} saved")
        return bool(self.scratch)

    def require_drawn(self, case: Case) -> None:
        for name in (self._names[mask] for mask in self._masks if self._backward and not self.scratch):
            if not isinstance(case.inputs.get(name, Generated()), Generated):
                raise Unsupported(f"the case gives {name} in PHI's form, and the backend has a form of its own")

    def _bound(self, spec: Definition, known: Mapping[str, Any], ones: Mapping[str, Shape]) -> Arguments:
        """With the arguments that are `known`, and `ones` in some shapes. The others are drawn."""
        signature = spec.signature
        inputs: dict[str, Source] = {n: _written(known[n]) for n in signature.input_names if known.get(n) is not None}
        inputs |= {name: Generated(shape, fill=1) for name, shape in ones.items()}
        attrs = {n: known[n] for n in signature.attrs if n in known}
        dtypes = {n: known[n].dtype.name for n in inputs if signature.mix_of(n) and n not in ones}
        case = Case(spec.name, "private", inputs, attrs, generated=True, input_dtypes=dtypes)
        return Binder(spec, case, self._dtype, seed=0, device=self._backend.device).first()

    def fed(self, arguments: Arguments) -> Arguments:
        """For a gradient, with what its forward kernel saves. For that kernel, without the outputs that go unjudged."""
        if arguments is self._last or isinstance(arguments.shapes, InvalidArgument):
            return arguments
        if not self._backward:
            leaves = {
                n: leaf for n, leaf in arguments.leaves.items() if n in self._masks or leaf.output not in self._private
            }
            self._last = replace(arguments, leaves=leaves)
            return self._last
        values, forward = dict(arguments.values), self._forward.signature
        known = {old: values[new] for old, new in self._names.items() if old not in forward.output_names}
        ones = dict(zip(forward.input_names, (values[self._names[mask]].shape for mask in self._masks), strict=False))
        if self.scratch:
            self._last = replace(arguments, saved=self._scratch_of(self._bound(self._forward, known, ones)))
            return self._last
        outputs = self._call(self._forward, self._bound(self._forward, known, ones)).outputs
        if outputs is None:
            raise Unsupported(f"{forward.name} returned nothing that its gradient could be given")
        for name in filter(outputs.__contains__, self._masks):
            values[self._names[name]] = (outputs[forward.output_names[0]] != 0).astype(values[self._names[name]].dtype)
        if self._gradient.draws(values):
            # The reference reads the draws from the outputs that the kernel made with them.
            values |= {self._names[n]: outputs[n] for n in outputs if n in self._names and n not in self._private}
        self._last = replace(arguments, values=values, saved=self._saved(outputs))
        return self._last

    def _scratch_of(self, forward: Arguments) -> dict[str, Any]:
        """It may be empty for some calls only. A fault of the forward kernel belongs to that kernel's rows."""
        outputs: Outputs = {}
        if not isinstance(forward.shapes, InvalidArgument):
            with suppress(KernelRaised, Unsupported):
                outputs = self._call(self._forward, forward).outputs or {}
        return {self._names[name]: outputs.get(name, np.empty(0, np.uint8)) for name in self.scratch}

    def _saved(self, outputs: Outputs) -> dict[str, Any]:
        return {self._names[name]: outputs[name] for name in self._private if name in outputs and name in self._names}

    def shown(self, arguments: Arguments, outputs: Outputs) -> Outputs | Finding:
        """A forward kernel's outputs with each mask in PHI's form, or what its gradient gets wrong from them."""
        if self._backward or not (saved := self._saved(outputs)):
            return outputs
        known = {new: arguments.values[old] for old, new in self._names.items() if old in arguments.values}
        if self._gradient.draws(known):
            # Only the gradient's own rows have the reference that these draws need.
            return outputs
        masks = [name for name in self._masks if name in arguments.leaves]
        ones = {name: arguments.leaves[mask].shape for mask in masks for name in self._upstream.values()}
        backward = replace(self._bound(self._gradient, known, ones), saved=saved)
        if isinstance(backward.shapes, InvalidArgument):
            # Such as a call for inference, which has no gradient.
            return outputs
        call = self._call(self._gradient, backward)
        if call.finding or call.outputs is None:
            assert call.finding is not None
            return call.finding.noting(self.clue)
        first = self._gradient.signature.output_names[0]
        revealed = {name: np.asarray(call.outputs[first] != 0, arguments.leaves[name].dtype) for name in masks}
        finding = None if masks else judge_for(self._gradient, backward, self._allow).assess(call.outputs)
        return replace(finding.noting(self.clue), output=self._private[0]) if finding else {**outputs, **revealed}
