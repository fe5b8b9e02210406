"""PHI kernels by way of the static graph's operators, for what the eager bindings cannot say.

The eager gradient bindings always compute every output, and the higher orders have none. Autograd is no substitute: it
has no `axis`, and its third order is composed from `sum`, so it never calls PHI's add_triple_grad.
An operator falls back to the CPU whatever the flags say, which the check of each output's place catches.
"""

# Paddle's stubs leave out its generated protobuf classes and its private bindings.
# pyright: reportAttributeAccessIssue=false

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Any

import paddle
from paddle.base import core
from paddle.base.framework import _current_expected_place_
from paddle.base.proto import framework_pb2

Names = tuple[str, ...]


def run_operator(
    name: str, inputs: Mapping[str, paddle.Tensor | None], wanted: Mapping[str, bool], axis: int | None = None
) -> tuple[paddle.Tensor | None, ...]:
    """The operator's outputs, in the order of `wanted`. PHI gets a null pointer for what is absent or not wanted."""
    present = {key: tensor for key, tensor in inputs.items() if tensor is not None}
    # A scope of its own for each call, or the outputs would reuse the last call's memory.
    scope = core.Scope()
    try:
        for key, tensor in present.items():
            scope.var(key).get_tensor()._share_data_with(tensor.get_tensor())
        outputs = {key: scope.var(key).get_tensor() for key, wants in wanted.items() if wants}
        place, dtype = _current_expected_place_(), next(iter(present.values())).dtype
        _operator(name, tuple(present), tuple(outputs), axis, (str(place), dtype)).run(scope, place)
        return tuple(_eager(outputs[key]) if key in outputs else None for key in wanted)
    finally:
        # Paddle's pool, not Python, owns a scope, and would keep every tensor in it.
        scope._remove_from_pool()


@lru_cache(maxsize=64)
def _operator(name: str, inputs: Names, outputs: Names, axis: int | None, kernel_key: Hashable) -> Any:
    """An operator keeps the kernel that its first run chose, so there is one for each `kernel_key`."""
    description = framework_pb2.OpDesc(type=name)
    for slots, keys in ((description.inputs, inputs), (description.outputs, outputs)):
        for key in keys:
            slots.add(parameter=key, arguments=[key])
    if axis is not None:
        description.attrs.add(name="axis", type=framework_pb2.INT, i=axis)
    return core.Operator.create(description.SerializeToString())


def _eager(dense: Any) -> paddle.Tensor:
    tensor = core.eager.Tensor()
    tensor.get_tensor()._share_data_with(dense)
    return tensor
