"""Kernels that are plain functions of their arguments, and how a backend finds them by name."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from .protocol import Context
from .prototype import Prototype
from .tensors import arrays_of, map_arrays, values_of, with_values

T = TypeVar("T")
#: By kernel, a function that takes its arguments in order.
Formulas = dict[str, Callable[..., Any]]


def modules_in(package: str) -> list[ModuleType]:
    path = importlib.import_module(package).__path__
    return [importlib.import_module(f"{package}.{each.name}") for each in pkgutil.iter_modules(path)]


def functions_of(*modules: ModuleType) -> Formulas:
    """What these modules define or list in `FORMULAS`, less any underscore at the end of a name."""
    found = ((module, name, value) for module in modules for name, value in vars(module).items())
    listed = {name: each for module in modules for name, each in getattr(module, "FORMULAS", {}).items()}
    return listed | {
        name.removesuffix("_"): value
        for module, name, value in found
        if isinstance(value, FunctionType) and (value.__module__ == module.__name__ or "<locals>" in value.__qualname__)
    }


def served(prototypes: Mapping[str, Prototype], table: Mapping[str, T]) -> Iterator[tuple[Prototype, T]]:
    """The kernels that a table has. `reshape_sparse` serves both reshape_coo and reshape_csr."""
    for name, prototype in prototypes.items():
        if found := table.get(name) or table.get(re.sub("coo|csr", "sparse", name)):
            yield prototype, found


def core_table(package: str) -> dict[str, Callable[..., Any]]:
    """The kernels of a package whose modules `add`, `mv`, `addmm`, `reshape` and `empty_like` take either layout."""
    names = {
        "add": "add",
        "mv": "mv",
        "addmm": "addmm_sparse_dense",
        "reshape": "reshape_sparse",
        "empty_like": "empty_like_sparse",
    }
    return {
        name + order: function
        for family, name in names.items()
        for order in ("", "_grad", "_double_grad", "_triple_grad")
        if (function := getattr(importlib.import_module(f"{package}.{family}"), family + order, None))
    }


def takes_context(function: Callable[..., Any]) -> bool:
    return isinstance(function, FunctionType) and function.__code__.co_varnames[:1] == ("ctx",)


def as_kernel(
    function: Callable[..., Any],
    prototype: Prototype,
    taken: Callable[[Any], Any],
    given: Callable[[Context, Any, Any, list[Any]], Any],
) -> Callable[..., Any]:
    """A function that takes the arguments in order and returns every output, as a kernel of the protocol.

    `taken` converts each array of values for it. `given(ctx, array, dtype, others)` makes an output of one that it
    returned, which must share no memory with the `others`.
    """

    def kernel(ctx: Context, **arguments: Any) -> Any:
        tensors = [arguments[name] for name in prototype.input_names]
        others = [array for tensor in tensors for array in arrays_of(tensor).values()]
        inputs = (
            map_arrays(taken, each) if isinstance(each, list | None) else with_values(each, taken(values_of(each)))
            for each in tensors
        )
        results = function(*inputs, *(arguments[name] for name in prototype.attrs))

        def output(name: str, result: Any) -> Any:
            others.append(given(ctx, values_of(result), ctx.dtype(name), others))
            return with_values(result, others[-1])

        # Apart, since a function that calls itself would keep the call's buffers until the next garbage collection.
        def listed(name: str, result: Any) -> Any:
            return [output(name, each) for each in result] if isinstance(result, list | tuple) else output(name, result)

        both = zip(prototype.output_names, results if prototype.outputs[1:] else [results], strict=True)
        outputs = tuple(listed(name, result) if ctx.wants(name) else None for name, result in both)
        return outputs if outputs[1:] else outputs[0]

    return kernel


def on_values(dense: Callable[..., Any], inputs: int = 1) -> Callable[..., Any]:
    """A pointwise function, applied to the stored values of sparse tensors with one pattern."""

    def sparse(*arguments: Any) -> Any:
        return with_values(arguments[0], dense(*map(values_of, arguments[:inputs]), *arguments[inputs:]))

    return sparse


def lifted(dense: Formulas) -> Formulas:
    """Each pointwise function and its gradient under the name of its sparse kernel, whether PHI has one or not."""
    found = {f"{name}_sparse": on_values(each) for name, each in dense.items() if not name.endswith("_grad")}
    return found | {
        f"{name[:-5]}_sparse_grad": on_values(each, 2) for name, each in dense.items() if name.endswith("_grad")
    }
