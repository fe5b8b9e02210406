"""Registers compiled kernels with a backend, from their prototypes alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from paddle.base import core

from ..device import Device, Host
from ..errors import NotSent, Unsupported
from ..paddle.refusals import translated
from ..protocol import Backend, Context, Kernel
from ..prototype import Prototype
from .call import Call
from .registry import ONEDNN, Registration, Table, stock_table

_run = translated(Call.run)
#: The inputs that Paddle's optimizers keep on the host, if the kernel lets them.
_KEPT_ON_THE_HOST = ("beta1_pow", "beta2_pow")


@dataclass(frozen=True)
class Binding:
    """One kernel in one dtype. PHI may split it in two: `add` has no axis, and `add_raw` has."""

    prototype: Prototype
    dtype: str
    device: Device
    registrations: Sequence[Registration]
    #: For a user's kernel, the stock one that it would replace.
    stock: "Binding | None" = None
    on_host: tuple[str, ...] = ()
    #: Beside cuDNN's, the one that gets the calls for which Paddle turns cuDNN off.
    plain: "Binding | None" = None

    @property
    def disagreement(self) -> str | None:
        first = self.registrations[0]
        reason = first.disagreement(self.prototype)
        return reason and f"{reason}; {first.signatures(self.prototype)}"

    def prepare(self, ctx: Context, **arguments: Any) -> dict[str, Call]:
        if self.registrations[0].backend == "GPUDNN" and arguments.get("adaptive"):
            if not self.plain:
                raise NotSent("Paddle does not send adaptive pooling to GPUDNN")
            return self.plain.prepare(ctx, **arguments)
        if self.prototype.name == "fc" and arguments["activation_type"].startswith("gelu"):
            raise NotSent("Paddle asks only oneDNN's fc for gelu")
        core.set_num_threads(ctx.threads)
        self._require_unmixed(arguments)
        kernel = self._choose(arguments)
        return {"call": Call(kernel, self.prototype, self.dtype, self.device, ctx, arguments, self.on_host)}

    def finish(self, call: Call) -> Any:
        """PHI's tensors share memory by design, so a view is copied out, unless the stock kernel would make none."""
        views = call.views()
        if views and self.stock:
            views &= self.stock.prepare(call.ctx, **call.arguments)["call"].run(call.ctx).views()
        return call.results(views)

    def _require_unmixed(self, arguments: Mapping[str, Any]) -> None:
        """Of PHI's kernels, only those of devices take the dtypes that a case must ask for, as add does a half y."""
        on_cpu = isinstance(self.device, Host) and not self.registrations[0].site
        for each in (each for each in self.prototype.inputs if on_cpu and each.mix and not each.mix.probed):
            if (tensor := arguments[each.name]) is not None and tensor.dtype.name != self.dtype:
                raise Unsupported(f"PHI's {self.dtype} kernel for the CPU takes no {each.name} of {tensor.dtype.name}")

    def _choose(self, arguments: Mapping[str, Any]) -> Registration:
        changed = ""
        for each in self.registrations:
            lacking = list(self.prototype.attrs.items())[len(each.attrs) :]
            changed = ", ".join(name for name, attr in lacking if arguments[name] != attr.default and not attr.implicit)
            if not changed:
                return each
        raise Unsupported(f"{self.prototype.name} is registered without {changed}, and there is no _raw kernel with it")


def bindings(
    table: Table, prototype: Prototype, device: Device, keys: Sequence[str], strided: bool = False
) -> dict[str, Binding]:
    """By dtype. `keys` are the registry's names for the device, the preferred one first."""
    plain, raw = (table.find(prototype.name + suffix, keys, strided) for suffix in ("", "_raw"))
    if prototype.about_strides and not strided:
        # Several views have only a STRIDED registration, and `contiguous` takes strides under the usual one.
        takes = any(each.strided for each in prototype.inputs)
        plain = {dtype: replace(each, strided=takes) for dtype, each in plain.items()}
        plain |= table.find(prototype.name, keys, strided=True)
    if "CPU" in keys and not (plain or raw or strided):
        # Only where there is no other kernel, and not in the dtypes that need a processor's special instructions.
        plain = {
            dtype: each for dtype, each in table.find(prototype.name, [ONEDNN]).items() if dtype in prototype.native
        }
    replaces = table is not stock_table() and not (table.site or strided)
    stock = bindings(stock_table(), prototype, device, keys) if replaces else {}
    found = {}
    for dtype in prototype.dtypes:
        registrations = [plain[dtype]] if dtype in plain else []
        if dtype in raw and not raw[dtype].disagreement(prototype):
            registrations.append(raw[dtype])
        if registrations:
            same = stock.get(dtype)
            found[dtype] = Binding(
                prototype, dtype, device, registrations, None if not same or same.disagreement else same
            )
    return found


def ways(table: Table, prototype: Prototype, device: Device, keys: Sequence[str]) -> dict[str, dict[str, Binding]]:
    """By dtype, each way in which Paddle may run the kernel, under words that tell it from the first."""
    found: dict[str, dict[str, Binding]] = {}
    lesser = bindings(table, prototype, device, [key for key in keys if key != "GPUDNN"])
    for dtype, first in bindings(table, prototype, device, keys).items():
        plain = lesser.get(dtype) if first.registrations[0].backend == "GPUDNN" else None
        found[dtype] = {"": replace(first, plain=plain)}
        found[dtype] |= {"in the GPU registration, and not in GPUDNN's": plain} if plain else {}
        places = dict(zip(prototype.input_names, first.registrations[0].places, strict=False))
        kept = tuple(name for name in _KEPT_ON_THE_HOST if places.get(name) == "either")
        if kept and not isinstance(device, Host):
            found[dtype][f"with {' and '.join(kept)} in the host's memory"] = replace(first, on_host=kept)
    for dtype, each in (
        () if prototype.about_strides else bindings(table, prototype, device, keys, strided=True).items()
    ):
        found.setdefault(dtype, {})["in the STRIDED registration"] = each
    return found


def register(backend: Backend, binding: Binding, way: str = "") -> None:
    """The first way that is registered is the usual one."""
    prototype, key = binding.prototype, (binding.prototype.name, binding.dtype)
    inplace = {output.name: output.updates for output in prototype.outputs if output.updates}
    hooks = binding.registrations[0].strided, inplace, binding.prepare, binding.finish
    kernels = backend.ways.setdefault(way, {}) if key in backend.kernels else backend.kernels
    kernels[key] = Kernel(prototype.name, run, (binding.dtype,), *hooks, ())


def run(ctx: Context, call: Call) -> Call:
    return _run(call, ctx)
