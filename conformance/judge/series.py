"""The further calls of a case: other sizes, addresses and thread counts, and calls that follow one another."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ...backends.dtypes import DTYPES, PACKED, is_floating
from ...backends.errors import InvalidArgument, Misspecified, Unsupported, UsageError
from ...backends.protocol import Backend
from ...backends.tensors import Layout
from ..claims.findings import Clue, Sign
from ..execute.arena import BOUNDARY, allocation
from ..execute.returned import flatten
from ..execute.subject import USUAL, Placement, kernel_of
from ..files.case import Case, Series
from ..inputs.arguments import Arguments, Binder
from ..inputs.changes import alternatives, edits, sharings, with_each_scalar
from ..inputs.design.calls import bulk_of
from ..inputs.draws import seeded
from ..inputs.instances import instance
from ..inputs.views import strided_views
from ..numerics.allowances import Allowed
from ..spec.definition import Definition

_THREADS = (1, 2, 3, 7)
_STRIDED_BYTES = 1 << 20
_VALUES_AN_ATTRIBUTE = 3
# Another value of an attribute such as `shape` can make a call of any size.
_PRIMER_ELEMENTS = 1 << 20
# A series of sizes stops short of a factorisation of 2,048 rows.
_MOST_WORK = 1 << 23


@dataclass(frozen=True)
class Step:
    arguments: Arguments
    #: What a fault in this call is reported with.
    clues: tuple[Clue, ...] = ()
    placement: Placement = USUAL
    #: The arguments of a call that comes just before. It is not judged, since its faults belong to other rows.
    primer: Arguments | None = None
    #: Calls with less changed, which are made if this one fails, to say more of the fault.
    narrower: Iterable["Step"] = ()

    def placed(self, clue: Clue, placement: Placement) -> "Step":
        return Step(self.arguments, (clue, *self.clues), placement)

    def excuses(self, error: BaseException) -> bool:
        """Whether the error says only that the call cannot be placed so."""
        # Numba's set_num_threads refuses more threads than the worker was started with.
        if self.placement.threads and str(error).startswith("The number of threads must be between 1 and"):
            return True
        return isinstance(error, Unsupported) and bool(self.placement.strides or self.placement.offsets)


@dataclass(frozen=True)
class Steps:
    backend: Backend
    spec: Definition
    case: Case
    #: The case's own.
    arguments: Arguments
    seed: int
    allow: Allowed

    def __iter__(self) -> Iterator[Step]:
        series = {
            Series.OFFSETS: self._offsets,
            Series.SKEWED: self._offsets,
            Series.THREADS: self._threads,
            Series.SHARED: self._shared,
            Series.ARGUMENTS: self._other_arguments,
            Series.DTYPES: self._other_dtypes,
            Series.VALUES: self._other_values,
        }
        yield from series.get(self.case.series, self._sizes)() if self.case.series else ()
        yield from () if self.case.sweep else self._strided()
        yield from self.scalars() if self.case.generated else ()

    @property
    def _points(self) -> list[Mapping[str, int]]:
        return list(self.case.sweep.points) if self.case.sweep else []

    def _case_at(self, point: Mapping[str, int]) -> Case:
        sweep = self.case.sweep
        assert sweep is not None
        source = {**sweep.source, **({"nnz": point["nnz"]} if "nnz" in point else {})}
        case = instance(self.spec.signature, sweep.form, {**sweep.sizes, **point}, self.case.name, **source)
        return replace(case, outputs=self.case.outputs)

    def _bound(self, case: Case, dtype: str = "", seed: int = 0) -> Arguments | None:
        """None where the shape check refuses."""
        dtype = dtype or self.arguments.dtype.name
        try:
            arguments = Binder(self.spec, case, dtype, self.seed + seed, (), self.backend.device, self.allow).first()
        except Misspecified:
            raise
        except UsageError:
            return None
        return None if isinstance(arguments.shapes, InvalidArgument) else arguments

    def _step(self, point: Mapping[str, int], seed: int = 0) -> Step | None:
        if not point:
            return Step(self.arguments)
        case = self._case_at(point)
        bulk = bulk_of(self.spec, case) if self.spec.lineage.family.work else None
        arguments = None if bulk and bulk.elements > _MOST_WORK else self._bound(case, seed=seed)
        inputs = ((name, each) for name, each in arguments.values.items()) if arguments else ()
        shapes = {name: list(each.shape) for name, each in inputs if hasattr(each, "shape")}
        alone = ({name: size} for name, size in point.items() if self.case.series is Series.SIZES and len(point) > 1)
        narrower = filter(None, map(self._step, alone))
        return arguments and Step(arguments, (Clue(Sign.SWEPT, {**point, **shapes}),), narrower=narrower)

    def _sizes(self) -> Iterator[Step]:
        # A point that comes again gets new values.
        points = self._points or [{}]
        return filter(None, map(self._step, points, itertools.count()))

    def _strided(self) -> Iterator[Step]:
        kernel = self.backend.kernels[self.case.kernel, self.arguments.dtype.name]
        packed = any(getattr(each, "dtype", None) in PACKED for each in self.arguments.values.values())
        takes = kernel.strided or any(each.strided for each in self.spec.signature.inputs)
        if takes and not packed and self.arguments.nbytes <= _STRIDED_BYTES:
            rng = seeded(self.seed, self.case.name, "strides")
            for arguments, strides in strided_views(self.spec, self.arguments, rng):
                clue = Clue(Sign.STRIDED, {name: kind.value for name, kind in strides.items()})
                yield Step(arguments, (clue,), Placement(strides=strides))

    def scalars(self) -> Iterator[Step]:
        small = self.arguments.nbytes <= _STRIDED_BYTES
        for name, value, case in with_each_scalar(self.spec.signature, self.case, self.arguments) if small else ():
            if arguments := self._bound(case):
                yield Step(arguments, (Clue(Sign.SWEPT, {name: value}),))

    def _offsets(self) -> Iterator[Step]:
        """All arrays at each offset; each alone at the least one; each at another. SKEWED has the first and last."""
        for step in self._sizes():
            yield step
            arguments, least = step.arguments, self.backend.alignment
            inputs = flatten({name: arguments.values[name] for name in self.spec.signature.input_names})
            units = {name: max(array.itemsize, least) for name, array in inputs.items()}
            leaves = arguments.leaves.values()
            made = sum({Layout.DENSE: 1, Layout.COO: 2, Layout.CSR: 3}[leaf.layout] for leaf in leaves)
            unit = max(least, min(leaf.dtype.itemsize for leaf in leaves))
            units |= {allocation(at): unit for at in range(made)}
            shifts = [dict.fromkeys(units, count) for count in range(1, BOUNDARY // min(units.values()))]
            shifts += [*({name: 1} for name in units), dict(zip(units, itertools.count(1)))]
            shifts = [shifts[0], shifts[-1]] if self.case.series is Series.SKEWED else shifts
            for counts in shifts if self.backend.device.guards and least < BOUNDARY else ():
                offsets = {name: offset for name, n in counts.items() if (offset := n * units[name] % BOUNDARY)}
                yield step.placed(Clue(Sign.OFFSET, offsets), Placement(offsets=offsets))

    def _threads(self) -> Iterator[Step]:
        for step, count in itertools.product(self._sizes(), _THREADS):
            yield step.placed(Clue(Sign.THREADS, count), Placement(threads=count))

    def _shared(self) -> Iterator[Step]:
        """Each group of inputs has two shapes that the kernel has not seen: one that it first meets shared."""
        taken = kernel_of(self.backend, self.spec.signature, self.arguments.dtype.name).inplace.values()
        for at, step in enumerate(self._sizes()):
            found = sharings(self.spec, step.arguments, taken)[: len(self._points)]
            if at and at // 2 >= len(found):
                return
            yield from [step] * (at % 2 or not found)
            for group, arguments in found[at // 2 :: len(self._points) // 2]:
                names = " and ".join(group)
                yield Step(arguments, (Clue(Sign.SHARED, names), *step.clues), Placement(shared=True))
                yield step.placed(Clue(Sign.AFTER_SHARED, names), USUAL)

    def _other_arguments(self) -> Iterator[Step]:
        """Each change comes at a shape that the kernel has not seen, so that it is the first to be remembered."""
        signature, points = self.spec.signature, itertools.cycle(self._points)
        point = next(points)
        others = alternatives(signature, self._case_at(point), point)
        yield Step(self.arguments)
        for what, count in [(what, len(values)) for what, values in others.items()]:
            done = 0
            for at in range(count):
                value, other = others[what][at % len(others[what])]
                if done < _VALUES_AN_ATTRIBUTE and (primer := self._primer(other)) and (step := self._step(point)):
                    yield Step(step.arguments, (Clue(Sign.AFTER_OTHER, {what: value}), *step.clues), USUAL, primer)
                    done, point = done + 1, next(points)
                    others = alternatives(signature, self._case_at(point), point)

    def _primer(self, case: Case) -> Arguments | None:
        bulk = bulk_of(self.spec, case)
        return self._bound(case) if bulk and bulk.elements <= _PRIMER_ELEMENTS else None

    def _other_dtypes(self) -> Iterator[Step]:
        """After a dtype of the same size, a narrower one and a wider one, at shapes that no other row has."""
        dtypes, own = self.spec.signature.dtypes, self.arguments.dtype
        others = [
            DTYPES[name] for name in dtypes if name != own.name and (self.case.kernel, name) in self.backend.kernels
        ]
        others.sort(key=lambda each: (is_floating(each) != is_floating(own), abs(each.itemsize - own.itemsize)))
        nearest = {(each.itemsize > own.itemsize, each.itemsize < own.itemsize): each for each in reversed(others)}
        yield Step(self.arguments)
        for other, point in zip(nearest.values(), self._points[dtypes.index(own.name) :: len(dtypes)], strict=False):
            if step := self._step(point):
                clues = (Clue(Sign.AFTER_OTHER, {"the dtype": other.name}), *step.clues)
                yield Step(step.arguments, clues, USUAL, self._bound(self._case_at(point), other.name))

    def _other_values(self) -> Iterator[Step]:
        for step in self._sizes():
            yield step
            for name, arguments in edits(self.spec, step.arguments, seeded(self.seed, self.case.name, "edits")):
                yield Step(arguments, (Clue(Sign.AFTER_CHANGE, name), *step.clues))
