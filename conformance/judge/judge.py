"""Whether the outputs of a call are right. Each has a claim, which checks first its structure and then its values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.errors import InvalidArgument, UsageError
from ...backends.tensors import Coo, Csr, Tensor, arrays_of, values_of, with_values
from ..claims.claim import Claim, Outputs, Slot
from ..claims.findings import Cause, Clue, Finding, Sign
from ..claims.parts import Part, Tolerance
from ..files.casting import cast
from ..inputs.arguments import Arguments
from ..inputs.draws import seeded
from ..inputs.sources import conformed
from ..numerics.allowances import Allowed
from ..numerics.arithmetic import Arithmetic
from ..numerics.bound import CANCELLED
from ..numerics.terms import Block
from ..spec.definition import Definition
from .counterfactuals import counterfactuals

# A bound below this share of the inputs' size decides, even if zero is within it: zero is then a good answer.
_NEGLIGIBLE = 2.0**-10
# A sum of n terms is usually √n of them. With fewer than this, its worst case is negligible already.
_MANY_TERMS = 64
# Each guess at a cause runs the reference again.
_GUESSED_BYTES = 256 << 10
_GUESSED_PIECE_BYTES = 8 << 20

#: Called with a judge, and the tensors that it has just compared.
Observer = Callable[["Judge", Outputs], None]


def unobserved(judge: "Judge", outputs: Outputs) -> None:
    pass


def unlisted(outputs: Outputs) -> dict[str, Any]:
    """With each tensor of a list under a name of its own, such as "x_grad[0]"."""
    parts = ((name, arrays_of(each) if isinstance(each, list) else {"": each}) for name, each in outputs.items())
    return {name + at: tensor for name, each in parts for at, tensor in each.items()}


@dataclass(eq=False)
class Judge:
    """Judges any number of runs on one set of arguments, and computes the reference once."""

    spec: Definition
    arguments: Arguments
    allow: Allowed = frozenset()
    #: The outputs that a case file expects.
    written: Mapping[str, Tensor] | None = None
    tolerance: Tolerance | None = None
    store: Path | None = None
    _: KW_ONLY
    mistake: str | None = None
    narrow: bool = False
    #: Where these arguments are a piece of a larger call, the place of each output in that call's.
    box: Mapping[str, Block] = field(default_factory=dict)
    #: In place of the reference's.
    claims: Mapping[str, Claim] | None = None

    def __post_init__(self) -> None:
        arguments = self.arguments
        assert not isinstance(arguments.shapes, InvalidArgument)
        self.shapes = arguments.shapes
        # The errors of a term that is gathered again and again do not cancel, whatever the signs of the others.
        tight = arguments.own and not self.spec.gathers
        self.rules = Arithmetic(arguments.dtype, arguments.origin, self.allow, tight, self.mistake, narrow=self.narrow)
        self._returned: Outputs = {}
        self._failed = False
        #: Set by `assess` where an output was right only by a bound that admits zeros too.
        self.undecided: Finding | None = None
        #: Whether a wrong value is worth running the reference again, to guess at its cause.
        self.guesses = True
        for name in self.written or ():
            if name not in arguments.leaves:
                raise UsageError(f"{name} is expected, but these arguments make only {', '.join(arguments.leaves)}")
        if self.written:
            self._require_valid_answers()

    @cached_property
    def expected(self) -> Mapping[str, Claim]:
        if self.claims is not None:
            leaves = self.arguments.leaves
            return {name: each.at(Slot(name, leaves[name], self.rules)) for name, each in self.claims.items()}
        claims = self.spec.expected(self.arguments.values, self.shapes, self.rules, self._returned)
        if not (self.written or self.store):
            return claims
        unrounded = self.written and self.arguments.unrounded
        before = self.spec.expected(unrounded, self.shapes, self.rules, self._returned) if unrounded else {}
        return {name: self._with_case(claim, before.get(name)) for name, claim in claims.items()}

    def _with_case(self, claim: Claim, unrounded: Claim | None) -> Claim:
        slot = replace(claim.slot, tolerance=self.tolerance, store=None if self.spec.returned else self.store)
        if slot.name not in (self.written or {}):
            return claim.at(slot)
        tensor = conformed(slot.name, (self.written or {})[slot.name], slot.leaf, claim.like)
        written = with_values(tensor, cast(values_of(tensor), slot.leaf.dtype, f"the expected {slot.name}"))
        return claim.at(replace(slot, written=written, unrounded=unrounded and unrounded.example(seeded())))

    def _require_valid_answers(self) -> None:
        """Where many answers are right, a case's is not compared with the kernel's. It must be one of them."""
        written = {name: each.slot.written for name, each in self.expected.items() if each.slot.written is not None}
        for name, claim in ((name, self.expected[name]) for name in written):
            with np.errstate(all="ignore"):
                chosen = claim.leaves_a_choice and not (claim.indivisible or self.tolerance)
                if chosen and (claim.malformed(written[name]) or claim.check(written[name], written)):
                    raise UsageError(f"the expected {name} is not a right answer for these inputs")

    @cached_property
    def _narrow(self) -> "Judge | None":
        return None if self.arguments.own else self.narrowed()

    def narrowed(self) -> "Judge | None":
        """One whose bound is nowhere wider than this one's, costs less, and is enough for most right outputs."""
        plain = all(leaf.plain for leaf in self.arguments.leaves.values())
        if self.spec.polynomial or self.spec.returned or not plain:
            return None
        return Judge(self.spec, self.arguments, self.allow, narrow=True)

    @property
    def indivisible(self) -> dict[str, Claim]:
        return {name: each for name, each in (self._narrow or self).expected.items() if each.indivisible}

    @property
    def leaves_a_choice(self) -> bool:
        chosen = any(each.leaves_a_choice for each in (self._narrow or self).expected.values())
        return chosen or any(name in self.shapes for name in self.spec.returned)

    def admits(self, outputs: Outputs) -> bool:
        """Whether these well-formed outputs are right. False where that takes more than a comparison."""
        return all(self.expected[name].admits(got) for name, got in outputs.items())

    def _is_surely_right(self, outputs: Outputs) -> bool:
        """A user's values take the long way, which finds out whether the bound decides."""
        return not self.arguments.own and (self._narrow or self).admits(outputs)

    def structure(self, name: str) -> Coo | Csr | None:
        return None if self.arguments.leaves[name].plain else self.expected[name].like

    def parts(self, name: str) -> Sequence[Part]:
        return self.expected[name].parts

    def values(self, name: str, got: Tensor) -> np.ndarray:
        """A well-formed output's values, in the reference's order."""
        return self.expected[name].ordered_values(got)

    def assess(self, outputs: Outputs, seen: Observer = unobserved) -> Finding | None:
        """The first fault in these host outputs."""
        tensors, leaves = unlisted(outputs), self.arguments.leaves
        with np.errstate(all="ignore"):
            if finding := next(filter(None, (self.malformed(name, tensors[name]) for name in leaves)), None):
                return finding
            self.follow(outputs)
            # After a failure the real bound is at hand.
            if not self._failed and self._is_surely_right({name: tensors[name] for name in leaves}):
                return None
            finding = self.wrong(tensors, seen)
            self._failed = finding is not None
            return finding

    def malformed(self, name: str, got: Any) -> Finding | None:
        """The reference does not run unless it has a say."""
        leaf = self.arguments.leaves[name]
        return leaf.misfit(name, got) if leaf.plain and not self.written else self.expected[name].malformed(got)

    def follow(self, outputs: Outputs) -> None:
        """Where the reference goes by a choice of the kernel's, each call has its own."""
        if returned := {name: outputs[name] for name in self.spec.returned if name in outputs}:
            self._returned = returned
            vars(self).pop("expected", None)

    def wrong(self, outputs: Outputs, seen: Observer) -> Finding | None:
        """The first fault in the values of those well-formed outputs that are judged."""
        names = sorted(filter(outputs.__contains__, self.arguments.leaves), key=lambda n: n not in self.spec.returned)
        finding = next(filter(None, (self.wrong_values(name, outputs) for name in names)), None)
        seen(self, {name: outputs[name] for name in names})
        return finding

    def wrong_values(self, name: str, outputs: Outputs) -> Finding | None:
        with self.spec.blamed():
            finding = self.expected[name].check(outputs[name], outputs)
        if finding and finding.cause is Cause.UNDECIDED:
            if self.arguments.own and not self._negligible(
                name, finding.clues[0].facts[1], values_of(outputs[name]).size
            ):
                self.undecided = finding
            return None
        return self._explained(finding, outputs) if finding and finding.cause is Cause.VALUES else finding

    def _negligible(self, name: str, bound: float, elements: int) -> bool:
        """Whether a bound is small beside the smallest input, or beside what a long sum of them usually is."""
        read = (self.arguments.values[name] for name in self.spec.signature.read_by(self.arguments.wanted))
        arrays = (array for each in read for array in arrays_of(each).values() if is_floating(array.dtype))
        sizes = [np.abs(array[np.isfinite(array)]).astype(np.float64) for array in arrays]
        if bound <= _NEGLIGIBLE * min([1.0, *(size.max(initial=0) or 1.0 for size in sizes)]):
            return True
        if self.parts(name) and all(part.cancels() for part in self.parts(name)):
            return True
        largest = max((size.size for size in sizes), default=0)
        if largest <= _MANY_TERMS * elements:
            return False
        usual = min(1.0, *(np.sqrt(np.mean(size**2)) or 1.0 for size in sizes if size.size == largest))
        return bound <= CANCELLED * usual * np.sqrt(largest / elements)

    def _explained(self, finding: Finding, outputs: Outputs) -> Finding:
        """With the inputs at the worst element, a cause if one is found, and that element's place in the whole call."""
        name, found, (first, *causes) = finding.output, finding.mismatch, finding.clues
        if not any(each.sign is Sign.CASE_FILE for each in causes) and (guess := self._guess(name, outputs)):
            causes = [guess]
        if found and not self.spec.polynomial:
            shape, values = values_of(outputs[name]).shape, self.arguments.values.items()
            arrays = {key: values_of(each) for key, each in values if hasattr(each, "shape")}
            if there := {key: str(array[found.index]) for key, array in arrays.items() if array.shape == shape}:
                causes.insert(0, Clue(Sign.INPUTS, there))
        finding = replace(finding, clues=(first, *causes))
        if found and name in self.box:
            return finding.moved(
                index=tuple(at + part.start for at, part in zip(found.index, self.box[name], strict=True))
            )
        return finding

    def _guess(self, name: str, outputs: Outputs) -> Clue | None:
        """A change to the arguments or to the formula that reproduces the output."""
        if not self.guesses or self.arguments.nbytes > (_GUESSED_PIECE_BYTES if self.box else _GUESSED_BYTES):
            return None
        got, mine = outputs[name], self.expected[name].distances(outputs[name], outputs)
        if mine is None or mine.right.all():
            return None
        at = np.argmax(np.where(mine.right, -1, np.fmin(mine.error / np.maximum(mine.bound, 1e-150), np.inf)))
        for clue, arguments, mistake in counterfactuals(self.spec, self.arguments, self.rules):
            other = Judge(self.spec, arguments, self.allow, mistake=mistake)
            other.follow(self._returned)
            if name not in arguments.leaves or other.malformed(name, got):
                continue
            theirs = other.expected[name].distances(got, outputs)
            if theirs is None or theirs.right.shape != mine.right.shape or not theirs.right.all():
                continue
            # A wider bound agrees with more, and so explains nothing but a NaN that a known mistake makes.
            error = mine.error[at]
            near = theirs.error[at] < error / 8 and theirs.bound[at] <= max(4 * mine.bound[at], error / 4)
            if near or (mistake and np.isinf(error)):
                return clue
        return None
