"""From a case's sources to the arguments of one call, in one dtype."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

import numpy as np

from ...backends.device import HOST, Device, aligned_empty
from ...backends.dtypes import DTYPES, PACKED, format_of, is_floating, native
from ...backends.errors import InvalidArgument, UsageError
from ...backends.packing import pack
from ...backends.prototype import Input
from ...backends.tensors import Coo, Csr, Layout, Shape, Tensor, values_of, with_values
from ..claims.claim import Leaf, call_with
from ..files.bits import Bits
from ..files.case import LARGE, CannotHold, Case, Draw, Generated, Pattern, Source, Stored, Written
from ..files.casting import cast
from ..numerics.allowances import Allowed
from ..numerics.arithmetic import Arithmetic, Origin
from ..numerics.sparse import malformation
from ..spec.definition import Definition, Saved, leaves_of
from ..spec.domains import Coordinates, Index, Integers
from ..spec.evaluation import evaluate
from ..spec.forms import Outline, slot
from .draws import BEYOND_DOMAIN, INDEPENDENT, WHOLE, draw, seeded, zipf
from .footprint import LEAN_BYTES, footprint
from .mixtures import Mixture
from .patterns import structure
from .sources import load, slots, to_layout

# Only these give negative indices, so that a kernel which mishandles them is still judged on the rest.
_FROM_THE_END = (Draw.TIES, Draw.WIDE)
_MOST_IN_A_BLANK = 1 << 23


@dataclass(frozen=True, eq=False)
class Arguments:
    """Inputs and attributes by name, and what the shape check made of them."""

    values: Mapping[str, Any]
    dtype: np.dtype
    #: The outputs that are judged.
    wanted: tuple[str, ...]
    #: The shape of each output that is made, or the shape check's refusal.
    shapes: Mapping[str, Any] | InvalidArgument
    #: The tensors of those outputs, as "dx" or "x_grad[0]".
    leaves: Mapping[str, Leaf]
    origin: Origin
    #: Of the inputs that are read and the outputs that are wanted.
    nbytes: int
    #: The values are a user's own, and not a probe's.
    own: bool = False
    #: The same arguments before they were rounded to the dtype, where that changed any.
    unrounded: Mapping[str, Any] | None = None
    dtypes: Mapping[str, np.dtype] = field(default_factory=dict)
    #: What the backend's own forward kernel saved, which the kernel gets in place of these inputs.
    saved: Mapping[str, Any] = field(default_factory=dict)

    @property
    def stored(self) -> Mapping[str, Any]:
        """The values as a kernel has them in memory."""
        packed = {name: pack(each) for name, each in self.values.items() if getattr(each, "dtype", None) in PACKED}
        return {**self.values, **packed, **self.saved}


def _blank(like: Shape | Coo | Csr, dtype: np.dtype) -> Tensor:
    """Zeros that take no memory, in this shape or at these entries."""
    zero = np.zeros((), dtype)
    return (
        np.broadcast_to(zero, like)
        if isinstance(like, tuple)
        else with_values(like, np.broadcast_to(zero, like.values.shape))
    )


class Binder:
    """Makes a case's arguments. Generated values depend only on the seed, the kernel, the case's name and the dtype.

    With `shared`, they are the same in each of those dtypes, all of which hold them.
    """

    def __init__(
        self,
        spec: Definition,
        case: Case,
        dtype: str,
        seed: int,
        shared: Sequence[str] = (),
        device: Device = HOST,
        allow: Allowed = frozenset(),
    ) -> None:
        self._spec, self._case, self._device = spec, case, device
        signature = self._signature = spec.signature
        self._inputs = {each.name: each for each in signature.inputs}
        self._dtypes = [DTYPES[name] for name in dict.fromkeys((dtype, *shared))]
        self._key = (seed, case.kernel, case.name, "+".join(sorted({dtype, *shared})))
        self._wanted, self._in_half = signature.wanted(case.outputs), bool(Arithmetic(DTYPES[dtype], allow=allow).half)
        self._read = signature.read_by(self._wanted)
        attrs = {name: v for name, v in signature.defaults.items() if v is not None} | dict(case.attrs)
        self._attrs = signature.defaults | {name: signature.attribute(name, v) for name, v in attrs.items()}
        for name in (name for name, each in signature.attrs.items() if each.imaginary):
            if np.iscomplexobj(self._attrs[name]) and DTYPES[dtype].kind != "c":
                raise CannotHold(f"{dtype} cannot hold the complex {name}")
        if chooser := signature.chooser:
            if self._attrs[chooser] not in (None, dtype):
                raise CannotHold(
                    f"the attribute {chooser} chooses the {self._attrs[chooser]} kernel, not the {dtype} one"
                )
            self._attrs[chooser] = dtype
        try:
            self._mixed = [spec.mixed(case.input_dtypes, each, self._attrs) for each in self._dtypes]
        except ValueError as error:
            raise CannotHold(str(error)) from None
        self._unrounded: dict[str, Any] = {}
        self._written_attrs = {
            name: written
            for name, value in attrs.items()
            if name != chooser and (written := signature.attribute(name, value, rounded=False)) != self._attrs[name]
        }
        # Both by slot: an input's name, or "x[0]" for a tensor of a list.
        self._given: dict[str, Tensor | None] = {}
        self._generated: dict[str, Generated] = {}
        for each in signature.inputs:
            for name, source in slots(each, case.inputs.get(each.name, None if each.optional else Generated())):
                self._take(name, source)
        self._completed = {name for name, source in self._generated.items() if source.shape is None}
        self._complete()
        self._attrs = signature.in_bytes(self._attrs, self._dtypes[0].itemsize)
        self._mixture: Mixture | None = None
        self._first_structure: tuple[Mapping[str, Any], Any] | None = None

    def _dtypes_of(self, each: Input, index_dtype: str | None) -> list[np.dtype]:
        if self._spec.holds_indices(each, self._attrs):
            return [DTYPES[index_dtype or "int64"]]
        usual = (self._spec.dtype_of(each, dtype, self._attrs) for dtype in self._dtypes)
        return list(dict.fromkeys(mixed.get(each.name, own) for mixed, own in zip(self._mixed, usual, strict=True)))

    def _take(self, name: str, source: Source) -> None:
        masks = getattr(self._spec.domains.get(slot(name)[0]), "masks", False)
        if isinstance(source, Generated):
            if source.index_dtype == "bool" and not masks:
                raise UsageError(f"the index_dtype of {name} must be int32 or int64, since it cannot be a mask")
            self._generated[name] = source
        elif not isinstance(source, Written | Stored | Bits):
            self._given[name] = None
        else:
            each = self._inputs[slot(name)[0]]
            index_dtype = source.index_dtype if isinstance(source, Stored) else None
            tensor = to_layout(load(source, name, self._dtypes_of(each, None)), each.layout, name, index_dtype)
            written = rounded = values_of(tensor)
            kept = written.dtype == np.int32 or (masks and written.dtype == bool)
            dtypes = self._dtypes_of(each, index_dtype or (written.dtype.name if kept else None))
            for dtype in (*sorted(dtypes, key=lambda dtype: (-format_of(dtype).width, dtype.name)), dtypes[0]):
                rounded = cast(rounded, dtype, name)
            self._given[name] = with_values(tensor, rounded)
            if self._case.expect.outputs and is_floating(rounded.dtype) and written.dtype != rounded.dtype:
                wide = native(written).astype(np.complex128)
                wide = wide if rounded.dtype.kind == "c" else wide.real
                if not np.array_equal(wide, native(rounded).astype(wide.dtype), equal_nan=True):
                    self._unrounded[name] = with_values(tensor, wide)

    def _complete(self) -> None:
        """Give a shape to every generated input, and a value to every list attribute that lacks one."""
        required = [name for name, attr in self._signature.attrs.items() if attr.required]
        missing = [name for name in required if self._attrs[name] is None]
        if not missing and all(source.shape is not None for source in self._generated.values()):
            return
        shaped = {name for form in self._signature.forms for name in form.shapes}.intersection(required)
        known = {
            name: Outline(tuple(np.ravel(self._attrs[name]).tolist())) for name in sorted(shaped.difference(missing))
        }
        known |= {name: Outline(s.shape, s.dense_dims) for name, s in self._generated.items() if s.shape is not None}
        sparse = [tensor for tensor in self._given.values() if isinstance(tensor, Coo | Csr)]
        for name, tensor in self._given.items():
            if tensor is not None:
                known[name] = Outline(tensor.shape, max(0, tensor.values.ndim - 1) if isinstance(tensor, Coo) else 0)
        for form in (
            form for form in self._signature.forms[:1] if form.attrs.keys() & missing or (missing and not known)
        ):
            self._attrs |= {name: value for name, value in form.attrs.items() if name not in self._case.attrs}
        absent = [name for name, tensor in self._given.items() if tensor is None and self._inputs[name].optional]
        found = self._spec.lineage.complete(known, self._attrs, absent)
        for name in (name for name in missing if self._attrs[name] is None):
            if name not in found:
                raise UsageError(f"{self._signature.name} needs the attribute {name}")
            self._attrs[name] = self._signature.attrs[name].of_extents(found[name].shape)
        for name, source in list(self._generated.items()):
            stem, at = slot(name)
            if source.shape is None and at == "[0]" and not any(slot(other)[0] == stem for other in known):
                # A list of which nothing was said is as long as the rule has it.
                self._generated = {key: each for key, each in self._generated.items() if slot(key)[0] != stem}
                self._generated |= {key: source for key in found if slot(key)[0] == stem}
        for name, source in self._generated.items():
            if source.shape is None:
                shape, dense_dims = found.get(name) or next(iter(found.values()))
                if self._inputs[slot(name)[0]].layout is not Layout.DENSE and source == Generated() and sparse:
                    nnz = min(len(np.atleast_1d(sparse[0].values)), prod(shape[: len(shape) - dense_dims]))
                    source = replace(source, nnz=nnz, index_dtype=sparse[0].index_dtype.name)
                self._generated[name] = replace(source, shape=shape, dense_dims=dense_dims)

    @property
    def varies(self) -> bool:
        """Whether a second draw would differ from the first."""
        return any(slot(name)[0] in self._read and source.fill is None for name, source in self._generated.items())

    def outlined(self) -> dict[str, Any]:
        """The arguments, with no values drawn but those that may be refused."""
        return self._gathered(self._structures(seeded(*self._key, 0), self._generated, 0))

    def shapes(self) -> Mapping[str, Any]:
        """Those of the outputs. Raises InvalidArgument."""
        return self._spec.validate(self.outlined())

    def fitted(self) -> Collection[str]:
        """The inputs whose shapes or patterns follow from the indices of others."""
        if not self._spec.fitted:
            return ()
        return call_with(self._spec.fitted, self.outlined())

    def blank(self) -> Arguments | None:
        """With zeros that take no memory, at any size, or None if too much must be drawn. Raises InvalidArgument."""
        drawn = (each for name, each in self._generated.items() if self._decides_validity(self._inputs[slot(name)[0]]))
        if any(prod(each.shape or ()) > _MOST_IN_A_BLANK for each in drawn):
            return None
        made = self._spec.validate(values := self.outlined())
        dtypes, leaves = self._outputs(values, made)
        wanted = tuple(name for name in self._wanted if name in made)
        return Arguments(values, self._dtypes[0], wanted, made, leaves, Origin.ANY, 0, dtypes=dtypes)

    def _outputs(self, values: Mapping[str, Any], made: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Leaf]]:
        """The dtype of each output, and the tensors of those that are judged."""
        dtypes = {each.name: self._spec.dtype_of(each, self._dtypes[0], values) for each in self._signature.outputs}
        judged = (
            leaves_of(each, made, dtypes[each.name]) for each in self._signature.outputs if each.name in self._wanted
        )
        return dtypes, {name: leaf for leaves in judged for name, leaf in leaves.items()}

    def first(self) -> Arguments:
        return self._bind(self._generated, 0)

    def second(self) -> Arguments:
        """The same shapes with new entries and values: exact ones, where those show more than the first did."""
        exact = self._spec.polynomial and self._all_drawn and self._origin(self._generated) is not Origin.EXACT
        kind = Draw.EXACT if exact else Draw.RANDOM
        return self._bind({name: replace(source, draw=kind) for name, source in self._generated.items()}, 1)

    @property
    def _all_drawn(self) -> bool:
        given = (name for name, tensor in self._given.items() if tensor is not None)
        filled = (name for name, source in self._generated.items() if source.fill is not None)
        return not any(slot(name)[0] in self._read for name in (*given, *filled))

    def _origin(self, generated: Mapping[str, Generated]) -> Origin:
        kinds = {source.draw for name, source in generated.items() if slot(name)[0] in self._read}
        if self._all_drawn and kinds and kinds <= WHOLE:
            return Origin.EXACT
        independent = self._all_drawn and kinds <= INDEPENDENT and not self._spec.gathers
        return Origin.INDEPENDENT if independent or LARGE in self._case.tags else Origin.ANY

    def _gathered(self, tensors: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments, with the slots of each list in one."""
        values = {name: each for name, each in tensors.items() if not slot(name)[1]}
        for name in (name for name, each in self._inputs.items() if each.listed and name not in values):
            values[name] = [tensors[f"{name}[{at}]"] for at in range(sum(slot(key)[0] == name for key in tensors))]
        return values | self._attrs

    def _bind(self, generated: Mapping[str, Generated], turn: int) -> Arguments:
        spec, dtype, rng = self._spec, self._dtypes[0], seeded(*self._key, turn)
        # Structure comes first, round placeholder values: it decides validity, memory, and the length of the sums.
        tensors = self._structures(rng, generated, turn)
        values = self._gathered(tensors)
        try:
            shapes: Mapping[str, Any] | InvalidArgument = spec.validate(values)
        except InvalidArgument as refusal:
            shapes = refusal
        made = {} if isinstance(shapes, InvalidArgument) else shapes
        dtypes, leaves = self._outputs(values, made)
        nbytes = footprint(self._signature, values, leaves.values(), self._read, self._device)
        mixed = made and is_floating(dtype) and any(source.draw is Draw.MIXED for source in generated.values())
        self._mixture = Mixture.of(spec, values, (leaf.shape for leaf in leaves.values()), rng) if mixed else None
        if turn == 0:
            self._first_structure = (values, made) if made else None
        exact = self._first_structure if any(source.draw is Draw.EXACT for source in generated.values()) else None
        longest, which = spec.longest_sum(*exact, dtype, self._wanted) if exact else 1, 0
        for name, source in generated.items():
            each, shape = self._inputs[slot(name)[0]], values_of(tensors[name]).shape
            if self._decides_validity(each):
                continue
            if nbytes > LEAN_BYTES and each.name not in self._read:
                # Pages that are never touched cost nothing.
                drawn = aligned_empty(shape, tensors[name].dtype, allocate=np.zeros)
            else:
                drawn = self._drawn(rng, spec, each, source, shape, values, longest, which)
                which += each.name in self._read and source.fill is None
            if source.pattern is Pattern.ZEROS and each.layout is not Layout.DENSE:
                drawn[::2] = 0
            tensors[name] = with_values(tensors[name], drawn)
        if made and turn == 0 and (arrange := spec.lineage.family.arrange) and self._is_plain(generated):
            spec.lineage.ask(arrange, self._gathered(tensors), rng=rng)
        forwards: dict[Definition, Mapping[str, Any]] = {}
        for name, saved in spec.saved.items() if made else ():
            if name in generated and generated[name].fill is None and (name in self._read or nbytes <= LEAN_BYTES):
                source, tensor = generated[name], tensors[name]
                if saved.of not in forwards:
                    forwards[saved.of] = self._forward(rng, saved, source, tensor, self._gathered(tensors))
                tensors[name] = self._rounded(name, source, tensor, forwards[saved.of].get(saved.output))
        unrounded = self._gathered(tensors | self._unrounded) | self._written_attrs
        unrounded = unrounded if self._unrounded or self._written_attrs else None
        wanted = tuple(name for name in self._wanted if name in made or not made)
        if not wanted:
            raise UsageError(f"these arguments make no {' or '.join(self._wanted)}")
        origin, own = self._origin(generated), not self._case.generated
        return Arguments(self._gathered(tensors), dtype, wanted, shapes, leaves, origin, nbytes, own, unrounded, dtypes)

    def _is_plain(self, generated: Mapping[str, Generated]) -> bool:
        """Whether the case is a probe or a large one, in one dtype, and all its real numbers are random."""
        given = (each for each in self._given.values() if each is not None)
        drawn = (each for name, each in generated.items() if not self._decides_validity(self._inputs[slot(name)[0]]))
        return (
            (self._case.generated or LARGE in self._case.tags)
            and len(self._dtypes) == 1
            and not any(is_floating(each.dtype) for each in given)
            and all(each.draw is Draw.RANDOM and each.fill is None for each in drawn)
        )

    def _decides_validity(self, each: Input) -> bool:
        domain = self._spec.domain(each.name, self._attrs)
        return self._spec.holds_indices(each, self._attrs) or bool(domain and domain.refuses(self._dtypes[0]))

    def _structures(self, rng: np.random.Generator, generated: Mapping[str, Generated], turn: int) -> dict[str, Any]:
        """Every tensor with its shape, its entries and, if they may be refused, its values."""
        tensors: dict[str, Any] = dict(self._given)
        for name, source in generated.items():
            each = self._inputs[slot(name)[0]]
            sparse = (tensor for tensor in tensors.values() if isinstance(tensor, Coo | Csr))
            pattern = next((tensor for tensor in sparse if tensor.shape == source.shape), None)
            if self._spec.one_pattern and pattern and each.layout is not Layout.DENSE:
                tensors[name] = _blank(pattern, self._dtypes_of(each, None)[0])
            else:
                dtype = self._dtypes_of(each, source.index_dtype)[0]
                refitted = self._spec.fitted and name in self._completed and name in self._upstream
                if refitted and each.layout is not Layout.DENSE:
                    source = replace(source, nnz=0)
                tensors[name] = structure(
                    (*self._key[:-1], turn), name, each.layout, source, dtype, self._spec.coalesced
                )
        # Indices may follow from a pattern, and shapes from indices.
        self._fit(tensors)
        for name, source in generated.items():
            if self._decides_validity(each := self._inputs[slot(name)[0]]):
                shape, place = tensors[name].shape, int(slot(name)[1].strip("[]") or 0)
                tensors[name] = self._drawn(rng, self._spec, each, source, shape, self._gathered(tensors), place=place)
                self._fit(tensors)
        return tensors

    @property
    def _upstream(self) -> set[str]:
        """The inputs that have the pattern of the forward kernel's outputs."""
        return {*self._spec.saved, *(self._spec.gradient.upstream.values() if self._spec.gradient else ())}

    def _fit(self, tensors: dict[str, Any]) -> None:
        """A shape that a user wrote stays. Invalid arguments are left for the shape check to refuse."""
        sparse = (each for each in self._given.values() if isinstance(each, Coo | Csr))
        if not self._spec.fitted or any(map(malformation, sparse)):
            return
        with suppress(InvalidArgument):
            for name, fit in call_with(self._spec.fitted, self._gathered(tensors)).items():
                if name not in self._generated or fit == tensors[name].shape:
                    continue
                if self._case.generated or name in self._completed or getattr(fit, "shape", 0) == tensors[name].shape:
                    tensors[name] = _blank(fit, tensors[name].dtype)

    def _drawn(
        self,
        rng: np.random.Generator,
        spec: Definition,
        each: Input,
        source: Generated,
        shape: Shape,
        arguments: Mapping[str, Any],
        longest: int = 1,
        which: int = 0,
        place: int = 0,
    ) -> np.ndarray:
        dtypes, domain = self._dtypes_of(each, source.index_dtype), spec.domain(each.name, arguments)
        domain = domain and domain.item(place)
        if source.fill is not None:
            return np.full(shape, cast(np.array(source.fill), dtypes[0], each.name))
        if source.draw is Draw.MIXED and self._mixture and (domain is None or domain.mixes):
            return self._mixture.drawn(
                shape,
                lambda kind, part: self._drawn(rng, spec, each, replace(source, draw=kind), part, arguments),
                rng,
                domain is None and is_floating(dtypes[0]),
            )
        reals = (arguments[name] for name in spec.prototype.attrs if type(arguments[name]) in (int, float))
        kinks = (*spec.kinks, *reals) if source.draw is Draw.EDGES else ()
        beyond = source.draw in BEYOND_DOMAIN
        if isinstance(domain, Integers):
            if not is_floating(dtypes[0]):
                return domain.narrowed(draw(rng, source.draw, shape, dtypes), rng, beyond)
            domain = domain.otherwise
        if isinstance(domain, Index) and source.draw is Draw.ZIPF:
            return zipf(rng, domain.extent(arguments), shape).astype(dtypes[0])
        if isinstance(domain, Index | Coordinates) and source.draw not in _FROM_THE_END:
            domain = replace(domain, negative=False)
        own = domain is not None and domain.native and len(dtypes) == 1
        if domain is None or (domain.porous and beyond) or (dtypes[0].kind == "c" and not own):
            # IEEE 754 lets a signalling NaN win where a quiet one is ignored, as in fmax and pow.
            return draw(
                rng, source.draw, shape, dtypes, longest, which, kinks, len(spec.prototype.inputs) == 1, self._in_half
            )
        if own:
            return domain.fold(draw(rng, source.draw, shape, dtypes, longest, which, kinks), rng, arguments)
        plain = draw(rng, source.draw, shape, dtypes if is_floating(dtypes[0]) else [DTYPES["float32"]], kinks=kinks)
        with np.errstate(all="ignore"):
            folded = np.asarray(domain.fold(plain.astype(np.float64), rng, arguments))
            for dtype in (*dtypes[1:], dtypes[0]):
                folded = format_of(dtype).rounded(folded)
        return folded

    def _forward(
        self, rng: np.random.Generator, saved: Saved, source: Generated, tensor: Tensor, values: Mapping[str, Any]
    ) -> Mapping[str, Any]:
        """The outputs of the forward kernel. Those of its inputs that this kernel does not take are drawn for it."""
        forward = saved.of.prototype
        arguments = (
            forward.defaults
            | self._spec.lineage.attrs_of_root(values)
            | {old: values[new] for old, new in saved.names.items() if old not in forward.output_names}
        )
        labels, names = self._spec.lineage.labels, self._spec.lineage.proxies
        for each in (each for each in forward.inputs if each.name not in arguments):
            kin = (name for name in names if labels[name] == saved.of.lineage.labels[each.name])
            first = next((values[name] for name in kin if values[name] is not None), values[names[0]])
            like = values_of(tensor if saved.of.coalesced else first).shape
            like = self._spec.lineage.inferred(saved.of.lineage.labels[each.name], values) or like
            hidden = None if each.optional else self._drawn(rng, saved.of, each, source, like, arguments)
            arguments[each.name] = hidden if each.layout is Layout.DENSE else with_values(tensor, hidden)
        for each in (each for each in forward.inputs if arguments[each.name] is None and not each.optional):
            like = saved.of.lineage.family.shapes(forward, arguments)[each.name]
            arguments[each.name] = self._drawn(rng, saved.of, each, Generated(), like, arguments)
        arguments |= {
            each.name: values_of(arguments[each.name]) for each in forward.inputs if each.layout is Layout.DENSE
        }
        if not saved.of.gradient:
            arguments = saved.of.lineage.family.placed(arguments)
        arguments = {name: arguments[name] for name in (*forward.input_names, *forward.attrs)}
        try:
            return evaluate(saved.of, arguments, self._dtypes[0], rng)
        except InvalidArgument:
            return {}

    def _rounded(self, name: str, source: Generated, tensor: Tensor, output: Any) -> Tensor:
        """A saved input, from the forward kernel's output if there is one."""
        output = values_of(output)
        if output is None or output.shape != values_of(tensor).shape:
            return tensor
        with np.errstate(all="ignore"):
            for dtype in (*self._dtypes_of(self._inputs[name], source.index_dtype)[1:], tensor.dtype):
                output = np.asarray(format_of(dtype).rounded(output), order="C")
        return with_values(tensor, output)
