"""Copying tokens into a buffer in which each expert's are together, and adding them up again."""

from typing import Any

import numpy as np

from ..language import *
from . import experts


def _padded(counts: Any, alignment: int) -> np.ndarray:
    return -(-np.asarray(counts, np.int64) // alignment) * alignment


def _table(routes: np.ndarray, count: int, entries: Any = True) -> np.ndarray:
    """[tokens, experts], with an entry where the token goes to the expert."""
    entries = np.broadcast_to(entries, routes.shape)
    table = np.zeros((len(routes), count), entries.dtype)
    table[np.nonzero(routes >= 0)[0], routes[routes >= 0]] = entries[routes >= 0]
    return table


def _check_routes(name: str, routes: np.ndarray, count: int) -> np.ndarray:
    if routes.size and not -1 <= routes.min() <= routes.max() < count:
        raise InvalidArgument(f"{name} holds an expert outside -1 to {count - 1}")
    if (table := _table(routes, count)).sum() != (routes >= 0).sum():
        raise InvalidArgument(f"{name} sends a token to one expert twice")
    return table


class _Routes(experts.Routing):
    """Dealt round the tokens in turn, so that each expert gets its count and no token meets one twice."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        counts = np.maximum(arguments["tokens_per_expert"], 0)
        order = rng.permutation(len(counts))
        dealt = np.repeat(order, counts[order])[: drawn.size]
        routes = np.pad(dealt, (0, drawn.size - len(dealt)), constant_values=-1).reshape(drawn.shape, order="F")
        return rng.permuted(rng.permutation(routes), axis=1) if drawn.ndim == 2 else routes

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        counts, room = _check_routes(name, array, arguments["num_experts"]).sum(0), arguments["override_buffer_size"]
        if room < 0 and counts.tolist() != list(arguments["tokens_per_expert"]):
            raise InvalidArgument(f"tokens_per_expert must be {counts.tolist()}, as {name} has it")
        if 0 <= room < _padded(counts, arguments["padding_alignment"]).sum():
            raise InvalidArgument(f"override_buffer_size is {room}, too few rows for {name}")


def _permute_shapes(hidden_states: Any, scale: Any, expert_routemap_topk: Any, **attrs: Any) -> dict[str, Shape | None]:
    routes, counts, room = expert_routemap_topk, attrs["tokens_per_expert"], attrs["override_buffer_size"]
    if hidden_states.ndim != 2 or routes.ndim != 2 or len(routes) != len(hidden_states) or routes.shape[1] > 16:
        raise InvalidArgument("hidden_states and the routes need a row for each token, with at most 16 routes")
    if attrs["padding_alignment"] < 1 or attrs["num_experts"] < 1 or (room < 0 and len(counts) != attrs["num_experts"]):
        raise InvalidArgument("padding_alignment must be positive, and tokens_per_expert have a count for each expert")
    scaled = hidden_states.dtype.name == "float8_e4m3fn"
    if scaled and scale is None:
        raise InvalidArgument("float8 tokens need a scale")
    rows = room if room >= 0 else int(_padded(counts, attrs["padding_alignment"]).sum())
    (tokens, width), gathers = hidden_states.shape, attrs["do_gather"]
    blocks = -(-width // (512 if attrs["using_ue8m0_scale"] else 128))
    return {
        **{"scale": (tokens, blocks), "expert_prob_topk": routes.shape, "token_prob_unzipped": (rows,)},
        "hidden_states_unzipped": (rows, width) if gathers else None,
        "zipped_expertwise_rowmap": (tokens, attrs["num_experts"]),
        "scale_unzipped": (rows, blocks) if gathers and scaled else None,
        "expert_indices": (rows,) if attrs["return_expert_indices"] else None,
    }


def _permute_form(tokens: str, k: int, counts: str, role: Role, **attrs: int) -> Form:
    shapes = {"hidden_states": f"{tokens} h", "expert_routemap_topk": f"{tokens} {k}", "tokens_per_expert": counts}
    return Form(shapes, {"num_experts": len(counts.split()), **attrs}, role)


_PERMUTE = Family(
    _permute_shapes,
    _permute_form("3*s", 3, "2*s 0 s 3*s 2*s", Role.MAIN),
    _permute_form("a*b", 2, "0 a b a*b", Role.VARIANT),
    _permute_form("s", 1, "s", Role.CORNER),
    _permute_form("s", 2, "0 0 0", Role.CORNER),
    _permute_form("9*s", 8, "s 0 2*s s " * 16, Role.CORNER),
    _permute_form("40", 8, "1 0 2 0 " * 96, Role.CORNER, padding_alignment=4),
    _permute_form("5", 2, "3 0 5", Role.CORNER, padding_alignment=512),
    _permute_form("37", 2, "20 0 33 7", Role.VARIANT, override_buffer_size=400),
)


def _scale_dtype(using_ue8m0_scale: bool) -> str:
    return "int32" if using_ue8m0_scale else "float32"


_PERMUTED: dict[str, Any] = {
    **dict.fromkeys(("scale", "scale_unzipped"), _scale_dtype),
    **dict.fromkeys(("expert_prob_topk", "token_prob_unzipped"), "float32"),
    **dict.fromkeys(("zipped_expertwise_rowmap", "expert_indices"), "int32"),
    **{"expert_routemap_topk": (_Routes(), "int32"), "padding_alignment": tries(1, 16, 128)},
}


@kernel(
    _PERMUTE,
    ["bfloat16", "float8_e4m3fn"],
    "hidden_states_unzipped zipped_expertwise_rowmap token_prob_unzipped scale_unzipped expert_indices",
    **_PERMUTED,
)
def moe_permute(
    hidden_states: Value,
    scale: Value | None,
    expert_routemap_topk: Value,
    expert_prob_topk: Value,
    num_experts: int,
    tokens_per_expert: Ints,
    padding_alignment: int = 4,
    do_gather: bool = True,
    using_ue8m0_scale: bool = False,
    return_expert_indices: bool = False,
    override_buffer_size: int = -1,
    *,
    zipped_expertwise_rowmap: Returned,
) -> tuple[Value | None, ...]:
    """Each expert gets a copy of its tokens, their probabilities and their float8 scales, in any order: see the rowmap.

    −1 is no expert, and no row. Each expert's rows are padded with zeros to whole `padding_alignment`s. Those are
    unspecified if `override_buffer_size` gives the count of rows. expert_indices is each row's expert, or −1.
    Read in Paddle's GPU kernel after 3.3, with shapes from running 3.3.1's rule; run against PyTorch.
    """
    routes, given = expert_routemap_topk.array, zipped_expertwise_rowmap.numbers
    goes = _table(routes, num_experts)
    sizes = _padded(goes.sum(0), padding_alignment)
    rowmap = np.where(goes, sizes.cumsum() - sizes + goes.cumsum(0) - 1, -1)
    valid = ((given >= 0) == goes).all(0) & (np.sort(given, 0) == np.sort(rowmap, 0)).all(0)
    rowmap, (token, expert) = np.where(valid, given, rowmap), np.nonzero(goes)

    def placed(entries: np.ndarray, padding: int = 0) -> Value:
        count = sizes.sum() if override_buffer_size < 0 else override_buffer_size
        rows, unused = np.full((count, *entries.shape[1:]), padding, entries.dtype), np.ones(count, bool)
        rows[rowmap[goes]], unused[rowmap[goes]] = entries, False
        free = Condition(np.broadcast_to(unused[(..., *[None] * (rows.ndim - 1))], rows.shape))
        return verbatim(rows) if padding or override_buffer_size < 0 else open_at(free, verbatim(rows))

    probabilities = placed(_table(routes, num_experts, expert_prob_topk.array)[goes])
    scales = None if scale is None else placed(scale.array[token])
    return placed(hidden_states.array[token]), value(rowmap), probabilities, scales, placed(expert.astype(np.int32), -1)


class _RowMap(experts.Routing):
    """As many routes as there are rows for. One expert has none."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        routes, rows = arguments["expert_routemap_topk"], len(np.atleast_1d(arguments["hidden_states_unzipped"]))
        if drawn.ndim != 2 or routes.ndim != 2 or not drawn.size:
            return np.full(drawn.shape, -1)
        goes = (np.argsort(rng.random(drawn.shape)) < routes.shape[1]) & (rng.random(drawn.shape) < 0.9)
        goes[:, rng.integers(drawn.shape[1])] &= drawn.shape[1] < 3
        taken = np.sort(rng.permutation(np.flatnonzero(goes.T))[:rows])
        rowmap = np.full(drawn.size, -1)
        rowmap[taken] = np.sort(rng.permutation(rows)[: len(taken)])
        return rowmap.reshape(drawn.shape, order="F")

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        if array.size and not -1 <= array.min() <= array.max() < len(arguments["hidden_states_unzipped"]):
            raise InvalidArgument(f"{name} holds a row that hidden_states_unzipped lacks")


class _Mapped(experts.Routing):
    """The experts that the map has for each token, in any order."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        rowmap = arguments["zipped_expertwise_rowmap"]
        if drawn.ndim != 2 or rowmap.ndim != 2 or len(rowmap) != len(drawn):
            return np.full(drawn.shape, -1)
        named = np.pad(
            np.where(rowmap >= 0, np.arange(rowmap.shape[1]), -1), ((0, 0), (drawn.shape[1], 0)), constant_values=-1
        )
        return rng.permuted(np.sort(named)[:, rowmap.shape[1] :], axis=1)

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        if (_check_routes(name, array, arguments["num_experts"]) != (arguments["zipped_expertwise_rowmap"] >= 0)).any():
            raise InvalidArgument(f"{name} and zipped_expertwise_rowmap must name the same experts")


def _unpermute_shapes(hidden_states_unzipped: Any, expert_routemap_topk: Any, **attrs: Any) -> dict[str, Shape]:
    rows, routes, tokens = hidden_states_unzipped, expert_routemap_topk, attrs["total_zipped_tokens_num"]
    if rows.ndim != 2 or routes.ndim != 2 or len(routes) != tokens or attrs["num_experts"] < 1:
        raise InvalidArgument(f"hidden_states_unzipped must be a matrix, and the routes one of {tokens} rows")
    shapes = {"zipped_expertwise_rowmap": (tokens, attrs["num_experts"]), "token_prob_unzipped": (len(rows),)}
    return shapes | {"hidden_states": (tokens, rows.shape[1]), "expert_prob_topk": routes.shape}


def _unpermute_form(rows: str, k: int, count: str, role: Role) -> Form:
    shapes = {"hidden_states_unzipped": f"{rows} h", "expert_routemap_topk": f"s {k}"}
    return Form(shapes | {"total_zipped_tokens_num": "s", "num_experts": count}, role=role)


_UNPERMUTE = Family(
    _unpermute_shapes,
    _unpermute_form("3*s", 3, "5", Role.MAIN),
    _unpermute_form("8*s", 8, "64", Role.VARIANT),
    _unpermute_form("r", 2, "3", Role.VARIANT),
    _unpermute_form("s", 1, "1", Role.CORNER),
    _unpermute_form("8*s", 8, "384", Role.CORNER),
    cost=lambda hidden_states_unzipped, using_weighted_combine: (
        None,
        hidden_states_unzipped.size * (1 + using_weighted_combine),
    ),
)
_UNPERMUTED: dict[str, Any] = dict.fromkeys(("token_prob_unzipped", "expert_prob_topk"), "float32")
_UNPERMUTED |= {"zipped_expertwise_rowmap": (_RowMap(), "int32"), "expert_routemap_topk": (_Mapped(), "int32")}


@kernel(_UNPERMUTE, ["bfloat16"], "hidden_states expert_prob_topk", **_UNPERMUTED)
def moe_unpermute(
    hidden_states_unzipped: Value,
    zipped_expertwise_rowmap: Value,
    expert_routemap_topk: Value,
    token_prob_unzipped: Value,
    total_zipped_tokens_num: int,
    num_experts: int,
    use_mix_precision: bool = True,
    using_weighted_combine: bool = False,
) -> tuple[Value, Value]:
    """Each token is the sum of its rows, times their probabilities if `using_weighted_combine`. A token with none is 0.

    Without `use_mix_precision` each step may be rounded. expert_prob_topk has each route's probability, or 0.
    Read in Paddle's GPU kernel after 3.1, and the weights in 3.3.1's Python; run against PyTorch.
    """
    rowmap, routes = zipped_expertwise_rowmap.array, expert_routemap_topk.array
    token, rows = np.nonzero(rowmap >= 0)[0], rowmap[rowmap >= 0]
    each = hidden_states_unzipped[rows]
    each = each * token_prob_unzipped[rows, None] if using_weighted_combine else each
    total = each.added_at(token, len(routes))
    if not use_mix_precision:
        total = experts.in_turn(total, abs(each).added_at(token, len(routes)), (routes >= 0).sum(1, keepdims=True))
    taken = np.where(routes >= 0, np.take_along_axis(rowmap, routes.clip(0), 1), -1)
    return total, token_prob_unzipped.moved(lambda array: np.append(array, array.dtype.type(0))[taken])
