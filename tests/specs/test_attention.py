"""Attention: honest tiled kernels pass with no flag, and the usual faults fail, in bfloat16 and at every length."""

import zlib
from math import prod

import numpy as np
import pytest

from phi_run.backends import InvalidArgument
from phi_run.backends.dtypes import DTYPES
from phi_run.conformance.bench.workloads import cost
from phi_run.conformance.files.case import Case, Generated
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.judge.records import Timing
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.kernels.attention import HEAD_SIZES, LENGTHS
from phi_run.conformance.numerics.allowances import Allowance
from phi_run.reports.speed import _rate
from phi_run.runner import call

from .judging import cases_of, elements, failures, numpy_kernel
from .tiled import TILE, Tiled

FORWARD, BACKWARD = "flash_attn", "flash_attn_grad"
PLAIN, PAGED = "masked_multihead_attention", "block_multihead_attention"


def tiled_failures(name, tiled, dtype="bfloat16", wanted=lambda case: case.generated):
    return failures(name, tiled.forward if name == FORWARD else tiled.backward, dtype, wanted, forward=tiled.forward)


def each_fault(faults, slow):
    """Only `make sweep` plants those whose name has one of the words in `slow`."""
    marks = {name: [pytest.mark.sweep] * any(words in name for words in slow) for name in faults}
    return pytest.mark.parametrize("fault", [pytest.param(name, marks=marks[name]) for name in faults])


def is_chosen(case):
    return case.name.startswith("chosen")


def sizes(case):
    (_, m, _, d), n = case.inputs["q"].shape, case.inputs["k"].shape[1]
    return m, n, d


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("name", [FORWARD, BACKWARD])
def test_a_tiled_kernel_that_rounds_its_weights_passes(name, dtype, sweep):
    def sampled(case):
        return sweep or (elements(case) < 50_000 and zlib.crc32(f"{case.name}{dtype}".encode()) % 23 == 0)

    assert sum(map(sampled, cases_of(name))) > 5
    assert not list(tiled_failures(name, Tiled(), dtype, sampled))


def past_a_tile(m, n, d):
    return n > TILE


def past_4096(m, n, d):
    return n > 4096


FAULTS = {
    "the causal mask is one too wide": (FORWARD, Tiled(ahead=lambda m, n: 1), "also saw the key after its own"),
    "the causal mask is one too narrow": (FORWARD, Tiled(ahead=lambda m, n: -1), "no query saw its own key"),
    "the causal mask is in the other corner": (FORWARD, Tiled(ahead=lambda m, n: n - m), "aligned to the last key"),
    "the gradient's is": (BACKWARD, Tiled(ahead=lambda m, n: n - m), ""),
    "no rescale": (FORWARD, Tiled(past_a_tile, rescales=False), "out["),
    "no last partial tile": (FORWARD, Tiled(past_a_tile, partial_tile=False), "out["),
    "the gradient has none": (BACKWARD, Tiled(past_a_tile, partial_tile=False), ""),
    "the wrong key head": (FORWARD, Tiled(strided_groups=True), "out["),
    "a masked tile makes a NaN": (FORWARD, Tiled(masks_safely=False), "got nan"),
    "dk of one head of a group": (BACKWARD, Tiled(whole_group=False), "dk["),
    "dk of whole fours of a group": (BACKWARD, Tiled(past_a_tile, unrolled=4), "dk["),
    "padding that is hidden from one tile of queries": (FORWARD, Tiled(padded_rows=TILE), "out["),
    "a log-sum-exp that is 1% off": (FORWARD, Tiled(lse_unit=1.01), "softmax_lse["),
    "no rescale past 4,096 keys": (FORWARD, Tiled(past_4096, rescales=False), "out["),
    "a key lost past 4,096": (FORWARD, Tiled(past_4096, miscounted=lambda n: (n - 77, 0)), "out["),
    "a key repeated past 4,096": (FORWARD, Tiled(past_4096, miscounted=lambda n: (3000, 2)), "out["),
    "the gradient repeats one": (BACKWARD, Tiled(past_4096, miscounted=lambda n: (3000, 2)), ""),
    "dk loses a query past 4,096": (BACKWARD, Tiled(lambda m, n, d: m > 4096, lost_query=lambda m: m - 9), "dk["),
    **{
        f"a key lost past 4,096 in heads of {size}": (
            FORWARD,
            Tiled(lambda m, n, d, size=size: n > 4096 and d == size, miscounted=lambda n: (2048, 0)),
            "out[",
        )
        for size in HEAD_SIZES
    },
}


@each_fault(FAULTS, slow=["4,096", "gradient", "NaN", "fours", "padding"])
def test_a_fault_of_a_tiled_kernel_fails(fault):
    name, tiled, words = FAULTS[fault]

    def may_show(case):
        plain = case.name.startswith(("shape", "tail", "tile", "chosen")) and "dropout" not in case.attrs
        return plain and tiled.when(*sizes(case)) and prod(sizes(case)[:2]) < 1 << 20

    assert any(words in message for _, message in tiled_failures(name, tiled, wanted=may_show))


@pytest.mark.sweep
def test_scores_in_half_precision_need_their_allowance_under_which_a_lost_key_still_fails():
    def wanted(case):
        return case.name == "chosen-1x33x2x64+1x4097x1x64" or case.name.startswith("times-10-2x19x")

    messages = [message for _, message in tiled_failures(FORWARD, Tiled(half_scores=True), wanted=wanted)]
    assert messages and all("--allow half-intermediates" in each for each in messages)
    allow, lost = frozenset([Allowance.HALF_INTERMEDIATES]), Tiled(past_4096, miscounted=lambda n: (2048, 0))
    assert not list(failures(FORWARD, Tiled(half_scores=True).forward, "bfloat16", wanted, allow=allow))
    assert list(failures(FORWARD, lost.forward, "bfloat16", wanted, allow=allow))


def drops(case):
    return case.attrs.get("dropout", 0) > 0 and sizes(case)[1] < 200


DROPOUT_FAULTS = {
    "the rest are not scaled up": (FORWARD, Tiled(scales_kept=False)),
    "too many are dropped": (FORWARD, Tiled(bias=0.05)),
    "each head drops the same": (FORWARD, Tiled(shared_draws=2)),
    "each query drops the same": (FORWARD, Tiled(shared_draws=3)),
    "the gradient drops others": (BACKWARD, Tiled(reseeded=1)),
}


@each_fault(DROPOUT_FAULTS, slow=["too many"])
def test_a_fault_in_dropout_fails(fault):
    assert next(tiled_failures(*DROPOUT_FAULTS[fault], wanted=drops))


@pytest.mark.parametrize("name", [FORWARD, BACKWARD])
def test_dropout_by_one_byte_passes(name):
    assert not list(tiled_failures(name, Tiled(), wanted=drops))


@pytest.mark.parametrize(
    ("seed", "words"),
    [
        (lambda given: np.array([1, 2]), "no seed is fixed"),
        (lambda given: None, "the seed is fixed"),
        (lambda given: given if given is None else given * [1, 0], "fixed_seed_offset[1]"),
    ],
)
def test_dropout_must_follow_its_seed(seed, words):
    def kernel(ctx, fixed_seed_offset, **arguments):
        return Tiled().forward(ctx, fixed_seed_offset=seed(fixed_seed_offset), **arguments)

    found = [message for _, message in failures(FORWARD, kernel, "bfloat16", drops)]
    assert any(words in message for message in found), found


def unnoticed(q, k, v, causal, bound):
    """The keys whose loss would move no element of the output by twice its bound. Each is [heads, length, d]."""
    scores = q @ k.repeat(len(q) // len(k), 0).mT / q.shape[2] ** 0.5
    if causal:
        scores[:, ~np.tri(*scores.shape[1:], dtype=bool)] = -np.inf
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    shown = np.zeros(k.shape[1], bool)
    for own, values, limit in zip(weights, v.repeat(len(q) // len(k), 0), bound, strict=True):
        column = np.abs(values).argmax(-1)
        moves = own * np.abs((own @ values)[:, column] - values[np.arange(len(values)), column])
        shown |= (moves > 2 * (1 - own) * limit[:, column]).any(0) | (own == 1).any(0)
    return np.flatnonzero(~shown[: q.shape[1] if causal else None])


def bound_of(spec, arguments, output):
    [part] = Judge(spec, arguments).parts(output)
    return part.bound.window(tuple(slice(0, n) for n in part.bound.shape)).bound


def test_each_key_matters_at_every_length(sweep):
    spec, lengths = SPECS[FORWARD], set()
    for case in filter(is_chosen, cases_of(FORWARD)):
        m, n, d = sizes(case)
        if case.inputs["attn_mask"] or "dropout" in case.attrs or m == 1 or (not sweep and (m * n > 300_000 or d > 64)):
            continue
        arguments = Binder(spec, case, "bfloat16", 0).first()
        tensors = (*map(arguments.values.get, "qkv"), bound_of(spec, arguments, "out"))
        q, k, v, bound = (each[0].swapaxes(0, 1).astype(np.float32) for each in tensors)
        assert not unnoticed(q, k, v, arguments.values["causal"], bound).size, case.name
        lengths.add(n)
    assert max(lengths) >= 8192


def test_on_random_values_a_key_does_not():
    inputs = {"q": Generated((1, 33, 1, 64)), "k": Generated((1, 8192, 1, 64))}
    arguments = Binder(SPECS[FORWARD], Case(FORWARD, "random", inputs), "bfloat16", 0).first()
    tensors = (*map(arguments.values.get, "qkv"), bound_of(SPECS[FORWARD], arguments, "out"))
    q, k, v, bound = (each[0].swapaxes(0, 1).astype(np.float32) for each in tensors)
    assert unnoticed(q, k, v, False, bound).size > 8192 / 2


@pytest.mark.sweep
@pytest.mark.parametrize("n", [1025, 4097, 8192])
def test_each_cached_key_matters_in_some_head(n):
    spec = SPECS[PLAIN]
    long = (case for case in cases_of(PLAIN) if is_chosen(case) and case.inputs["cache_kv"].shape[3] == n)
    arguments = Binder(spec, max(long, key=elements), "bfloat16", 0).first()
    x, (_, _, key_heads, _, d) = arguments.values["x"], arguments.values["cache_kv"].shape
    cache = call(PLAIN, backend="cpu:numpy", **arguments.values)[1][:, 0].astype(np.float32)
    k = cache[0].reshape(key_heads, d // 8, n, 8).swapaxes(1, 2).reshape(key_heads, n, d)
    q = x[0].astype(np.float32).reshape(-1, 1, d)[: -2 * key_heads]
    assert not unnoticed(q, k, cache[1], False, bound_of(spec, arguments, "out")[0].reshape(q.shape)).size


def test_the_probes_have_each_length_and_head_size():
    found = [sizes(case) for case in cases_of(FORWARD) if is_chosen(case)]
    assert {n for _, n, _ in found} >= set(LENGTHS) and {d for _, n, d in found if n > 4096} == set(HEAD_SIZES)
    causal = [sizes(case) for case in cases_of(FORWARD) if is_chosen(case) and case.attrs.get("causal")]
    assert any(m < n for m, n, _ in causal)


def changed(name, change):
    """`cpu:numpy`, after `change` has had the arguments."""
    right = numpy_kernel(name)
    return lambda ctx, **arguments: right(ctx, **arguments | change(**arguments))


def one_key_further(cu_seqlens_k, **_):
    return {"cu_seqlens_k": np.concatenate([[0], (cu_seqlens_k[1:] + 1).clip(max=cu_seqlens_k[-1])])}


def one_key_of_padding(kv_seq_lens, key, pre_cache_length, **_):
    return {"kv_seq_lens": (kv_seq_lens + (kv_seq_lens > 300)).clip(max=key.shape[2] - pre_cache_length)}


def blocks_in_a_row(block_tables, key_cache, **_):
    return {"block_tables": (block_tables[:, :1] + np.arange(block_tables.shape[1])) % len(key_cache)}


def one_slot_past_the_page(ctx, **arguments):
    """The first value of a sequence's second page is read from what follows the first. The caches are right."""
    right, values, table = numpy_kernel(PAGED), arguments["value_cache"].copy(), arguments["block_tables"]
    for at in np.flatnonzero(arguments["seq_lens_decoder"] > arguments["block_size"]):
        values[table[at, 1], :, 0] = values[(table[at, 0] + 1) % len(values), :, 0]
    out = right(ctx, **arguments | {"value_cache": values})[0]
    return out, *right(ctx, **arguments)[1:]


def clearing_the_next_slot(ctx, **arguments):
    out, cache, _ = numpy_kernel(PLAIN)(ctx, **arguments)
    if arguments["sequence_lengths"] is not None:
        for at, step in enumerate(arguments["sequence_lengths"].ravel()):
            cache[1, at, :, step + 1 : step + 2] = 0
    return out, cache, None


def weighing_unused_slots_by_zero(ctx, **arguments):
    out, cache, _ = numpy_kernel(PLAIN)(ctx, **arguments)
    out[~np.isfinite(cache[1].astype(np.float32)).all((1, 2, 3)) & np.isfinite(out.astype(np.float32)).all(1)] = np.nan
    return out, cache, None


ACROSS = {
    "a key of the next sequence": ("flash_attn_unpadded", one_key_further, "out["),
    "the gradient takes one": ("flash_attn_unpadded_grad", one_key_further, ""),
    "a key of a long sequence's padding": ("variable_length_memory_efficient_attention", one_key_of_padding, "output["),
    "blocks taken to lie in a row": (PAGED, blocks_in_a_row, ""),
    "one slot past a page": (PAGED, one_slot_past_the_page, "fmha_out["),
    "a write to the next slot": (PLAIN, clearing_the_next_slot, "cache_kv_out["),
    "a NaN from an unused slot": (PLAIN, weighing_unused_slots_by_zero, "got nan"),
    "a range one row short": (
        "flashmask_attention",
        lambda **g: {"startend_row_indices": g["startend_row_indices"] + 1},
        "out[",
    ),
}


@each_fault(ACROSS, slow=["gradient", "long", "in a row", "range", "NaN"])
def test_a_read_or_a_write_across_an_edge_fails(fault):
    name, wrong, words = ACROSS[fault]
    kernel = wrong if wrong.__code__.co_varnames[0] == "ctx" else changed(name, wrong)
    starts = "special" if "NaN" in fault else ("shape", "chosen")
    _, message = next(failures(name, kernel, "bfloat16", lambda case: case.name.startswith(starts)))
    assert words in message and "elements are off" in message


def test_the_paged_probes_have_shuffled_and_partly_filled_blocks_and_each_kind_of_sequence():
    case = next(case for case in cases_of(PAGED) if is_chosen(case) and case.inputs["qkv"].shape[0] == 129 + 65)
    values = Binder(SPECS[PAGED], case, "bfloat16", 0).first().values
    prompts, cached, table = (values[name] for name in ("seq_lens_encoder", "seq_lens_decoder", "block_tables"))
    assert prompts.any() and cached.any() and not (prompts + cached).all()
    assert (np.diff(table[table >= 0]) < 0).any() and ((prompts + cached) % values["block_size"]).any()


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        (FORWARD, {"return_softmax": True}, "return_softmax"),
        (FORWARD, {"dropout": 1.0}, "dropout"),
        ("flash_attn_unpadded", {"cu_seqlens_q": np.int32([0, 3, 2, 5, 6])}, "cu_seqlens_q must rise"),
        (PLAIN, {"out_scale": 0.5}, "out_scale"),
        (PLAIN, {"beam_cache_offset": np.zeros((3, 1, 3), np.int32)}, "beam_cache_offset"),
        (PLAIN, {"sequence_lengths": np.int32([3, 0, 0])}, "must be below 3"),
        (PAGED, {"block_tables": np.zeros((4, 2), np.int32)}, "two places"),
        (PAGED, {"cum_offsets": np.int32([1, 1, 1, 1])}, "cum_offsets must be"),
    ],
)
def test_what_is_not_specified_or_does_not_agree_is_refused_by_name(name, change, words):
    plain = next(case for case in cases_of(name) if case.name.startswith("shape"))
    with pytest.raises(InvalidArgument, match=words):
        SPECS[name].validate({**Binder(SPECS[name], plain, "float32", 0).first().values, **change})


@pytest.mark.parametrize(("name", "products"), [(FORWARD, 2), (BACKWARD, 5)])
def test_bench_counts_the_pairs_that_a_causal_mask_leaves(name, products):
    case = Case(name, "cost", {"q": Generated((2, 5, 4, 8)), "k": Generated((2, 3, 2, 8))}, {"causal": True})
    judge = Judge(SPECS[name], Binder(SPECS[name], case, "float16", 0).first())
    assert cost(judge, SPECS[name].signature)[1] == 2 * 4 * (1 + 2 + 3 + 3 + 3) * 2 * 8 * products


def test_bench_counts_only_the_slots_that_a_step_reads():
    inputs = {
        "x": Generated((2, 32)),
        "cache_kv": Generated((2, 2, 1, 100, 8)),
        "sequence_lengths": Generated((2,), fill=9),
    }
    judge = Judge(SPECS[PLAIN], Binder(SPECS[PLAIN], Case(PLAIN, "cost", inputs), "float16", 0).first())
    moved = 2 * 32 + 2 * 16 + 2 * 2 * 10 * 8
    assert cost(judge, SPECS[PLAIN].signature) == (moved * DTYPES["float16"].itemsize, 2 * 2 * 10 * 4 * 8)


@pytest.mark.parametrize(("flops", "rate"), [(512e9, "512 GFLOP/s"), (4e9, "1 GB/s")])
def test_with_no_peak_a_prefill_is_shown_in_operations_and_a_step_in_bytes(flops, rate):
    assert _rate(Timing(1.0, (1.0,), 1, {}, bytes=10**9, flops=int(flops), roofline_bytes_per_s=1e10)) == rate


def within_a_partition(name):
    def change(**given):
        return {} if given[name] is None else {name: given[name][..., np.arange(given[name].shape[3]) % 1024]}

    return change


def at_positions_in(dtype):
    def change(rope_emb, **_):
        positions = np.arange(rope_emb.shape[2])
        return {"rope_emb": rope_emb[:, :, positions.astype(dtype).astype(int).clip(max=positions[-1])]}

    return change


FAR = {
    "a step's mask repeats": (PLAIN, within_a_partition("src_mask"), "src_mask", 4100),
    "a paged step's mask repeats": (PAGED, within_a_partition("tgt_mask"), "tgt_mask", 4100),
    "a prompt's mask repeats": (PAGED, within_a_partition("mask"), "mask", 2100),
    "a step's position in float16": (PAGED, at_positions_in(np.float16), "rope_emb", 4100),
    "a prompt's positions in float16": (PAGED, at_positions_in(np.float16), "rope_emb", 2100),
    "a position in 16 bits": (PAGED, at_positions_in(np.uint16), "rope_emb", 65_540),
}


@each_fault(FAR, slow=["prompt", "16 bits"])
def test_a_fault_at_far_positions_fails(fault):
    name, change, argument, length = FAR[fault]

    def far(case):
        return is_chosen(case) and length in getattr(case.inputs.get(argument), "shape", ())

    assert "elements are off" in next(failures(name, changed(name, change), "bfloat16", far))[1]
