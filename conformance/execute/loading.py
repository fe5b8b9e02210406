"""Checks a loaded backend against the specifications, and says what to fix."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...backends.errors import UsageError, foreign_traceback, unknown
from ...backends.protocol import Backend, Kernel
from ...backends.prototype import Prototype
from ..files.case import Case, Series
from ..kernels import SPECS
from ..numerics.allowances import allowances
from ..spec.catalogue import Catalogue
from ..spec.definition import Definition
from ..spec.signature import Signature

ENTRY_POINTS = "phi_run.specs"


@dataclass(frozen=True)
class Description:
    """What a process that has not loaded a backend needs to know of it."""

    name: str
    #: The registered pairs of kernel and dtype.
    kernels: frozenset[tuple[str, str]]
    #: The specifications that are not built in.
    signatures: tuple[Signature, ...]
    device: str
    exclusive: bool
    simulated: bool
    versions: Mapping[str, str]
    untuned: frozenset[str | tuple[str, str]]
    #: Registered pairs whose dtype the kernel is not specified for. They are not among `kernels`.
    unspecified: frozenset[tuple[str, str]] = frozenset()
    unjudged: tuple[str, ...] = ()
    thread_safe: bool = False
    notes: tuple[str, ...] = ()
    #: Its device can run a few blocks of a call that no memory would hold.
    samples: bool = False
    borrowed: frozenset[tuple[str, str]] = frozenset()
    differing: Mapping[str, str] = field(default_factory=dict)
    guards: bool = True

    def beside(self, added: Collection[str]) -> "Description":
        """Where `added` are the kernels that are not the built-in ones, it lacks those that it means otherwise."""
        other = {each.name for each in self.signatures}.symmetric_difference(added)
        return replace(self, kernels=frozenset(pair for pair in self.kernels if pair[0] not in other))

    def dtypes_for(self, case: Case, selected: Sequence[str]) -> Sequence[str]:
        """The dtypes in which this backend gets a row for the case."""
        able = {Series.CALLERS: self.thread_safe, Series.OVERFLOW: self.samples}
        return selected if case.series is None or able.get(case.series, True) else []


def specs_for(backend: Backend) -> Catalogue:
    """The built-in specifications, and those of installed packages and the backend's own, which win over them."""
    from importlib.metadata import entry_points

    specs, added = {}, list(backend.specs)
    for point in entry_points(group=ENTRY_POINTS):
        try:
            loaded = point.load()
        except Exception as error:
            raise UsageError(f"the specifications {point.value} failed to load:\n{foreign_traceback(error)}") from None
        added += loaded if isinstance(loaded, list | tuple) else [loaded]
    for spec in added:
        if not isinstance(spec, Definition):
            raise UsageError(f"backend {backend.name}: {spec!r} is not a specification; make one with `kernel`")
        if specs.setdefault(spec.name, spec) is not spec:
            raise UsageError(f"backend {backend.name}: the kernel {spec.name} is specified twice; rename one")
    return SPECS | {name: spec for name, spec in specs.items() if spec is not SPECS.get(name)}


def check_backend(backend: Backend, specs: Catalogue) -> None:
    """Those that an adapter registers are made from their prototypes, and need no check."""
    written = {id(kernel): kernel for kernel in backend.kernels.values()}.values()
    if adapter := backend.adapter:
        backend.adapter = None
        others = {name for name, spec in specs.added.items() if name in SPECS and spec not in backend.specs}
        adapter({name: each.prototype for name, each in specs.entries.items() if name not in others})
    for kernel in written:
        try:
            if kernel.name not in specs:
                raise UsageError(unknown("kernel", kernel.name, specs))
            _check_kernel(kernel, specs.entries[kernel.name].prototype)
        except UsageError as error:
            code = getattr(inspect.unwrap(kernel.function), "__code__", None)
            where = f"{code.co_filename}:{code.co_firstlineno}" if code else f"backend {backend.name}"
            raise UsageError(f"{where}: {error}") from None


def _check_kernel(kernel: Kernel, signature: Prototype) -> None:
    allowances(kernel.allow)
    for output, source in kernel.inplace.items():
        if output not in signature.output_names:
            raise UsageError(unknown(f"output of {kernel.name}", output, signature.output_names))
        if source not in signature.input_names:
            raise UsageError(unknown(f"input of {kernel.name}", source, signature.input_names))
    _check_parameters(kernel.prepare or kernel.function, signature)


def _check_parameters(function: Callable[..., Any], signature: Prototype) -> None:
    names = [*signature.input_names, *signature.attrs]
    found = inspect.signature(function)
    right = f"write it as def {signature.name}({', '.join(['ctx', *names])})"
    parameters = list(found.parameters.values())
    if not parameters or parameters[0].name in names:
        raise UsageError(f"{signature.name} must take ctx first; {right}")
    for parameter in parameters[1:]:
        named = parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        if named and parameter.name not in names and parameter.default is parameter.empty:
            left = [name for name in names if name not in found.parameters]
            raise UsageError(
                f"{unknown(f'argument of {signature.name}', parameter.name, left or names)} To fix it, {right}"
            )
    try:
        found.bind(None, **dict.fromkeys(names))
    except TypeError as error:
        cause = str(error).replace("got an unexpected keyword argument", "does not take the argument")
        raise UsageError(f"{signature.name} {cause}; {right}") from None


def describe(backend: Backend, specs: Catalogue) -> Description:
    """Raises UsageError if an added specification's reference is not the gradient that it claims to be."""
    added = specs.added.values()
    for spec in added:
        from .gradient import prove

        prove(spec)
    device = backend.device
    signatures = tuple(spec.signature for spec in added)
    unspecified = frozenset(pair for pair in backend.kernels if pair[1] not in specs.entries[pair[0]].prototype.dtypes)
    return Description(
        backend.name,
        frozenset(backend.kernels) - unspecified,
        signatures,
        device.name,
        device.exclusive,
        device.simulated,
        backend.versions,
        frozenset(backend.untuned),
        unspecified,
        tuple(backend.unjudged),
        backend.thread_safe,
        tuple(backend.notes),
        device.monitor is not None,
        frozenset(backend.borrowed),
        backend.differing,
        device.guards,
    )
