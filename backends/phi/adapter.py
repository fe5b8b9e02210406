"""Registers compiled kernels with a backend, from their prototypes alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from paddle.base import core

from ..device import Device
from ..errors import Unsupported
from ..paddle.refusals import translated
from ..protocol import Backend, Context
from ..prototype import Prototype
from .call import Call
from .registry import Registration, Table, stock_table
from .shim import PhiError

_run = translated(Call.run)


@dataclass(frozen=True)
class Binding:
    """One kernel in one dtype. PHI may split it in two: `add` has no axis, and `add_raw` has."""

    prototype: Prototype
    dtype: str
    device: Device
    registrations: Sequence[Registration]
    #: For a user's kernel, the stock one that it would replace.
    stock: "Binding | None" = None

    def prepare(self, ctx: Context, **arguments: Any) -> dict[str, Call]:
        core.set_num_threads(ctx.threads)
        return {"call": Call(self._choose(arguments), self.prototype, self.dtype, self.device, ctx, arguments)}

    def finish(self, call: Call) -> Any:
        """PHI's tensors share memory by design, so a view is copied out, unless the stock kernel would make none."""
        views = call.views()
        if views and self.stock:
            views &= self.stock.prepare(call.ctx, **call.arguments)["call"].run(call.ctx).views()
        return call.results(views)

    def _choose(self, arguments: Mapping[str, Any]) -> Registration:
        changed = ""
        for each in self.registrations:
            if reason := each.disagreement(self.prototype):
                raise PhiError(f"{each.name} is registered with another signature: {reason}")
            lacking = list(self.prototype.defaults.items())[len(each.attrs) :]
            changed = ", ".join(name for name, default in lacking if arguments[name] != default)
            if not changed:
                return each
        raise Unsupported(f"{self.prototype.name} is registered without {changed}, and there is no _raw kernel with it")


def bindings(table: Table, prototype: Prototype, device: Device, keys: Sequence[str]) -> dict[str, Binding]:
    """By dtype. `keys` are the registry's names for the device."""
    plain, raw = table.find(prototype.name, keys), table.find(f"{prototype.name}_raw", keys)
    stock = {} if table is stock_table() or table.site else bindings(stock_table(), prototype, device, keys)
    found = {}
    for dtype in prototype.dtypes:
        registrations = [plain[dtype]] if dtype in plain else []
        if dtype in raw and not raw[dtype].disagreement(prototype):
            registrations.append(raw[dtype])
        if registrations:
            found[dtype] = Binding(prototype, dtype, device, registrations, stock.get(dtype))
    return found


def register(backend: Backend, binding: Binding) -> None:
    prototype = binding.prototype
    inplace = {output.name: output.updates for output in prototype.outputs if output.updates}
    backend.kernel(prototype.name, binding.dtype, inplace=inplace, prepare=binding.prepare, finish=binding.finish)(run)


def run(ctx: Context, call: Call) -> Call:
    return _run(call, ctx)
