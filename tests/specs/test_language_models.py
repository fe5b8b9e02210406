"""The usual slips in the kernels round attention fail with no flag, and the probes have the calls that matter."""

import numpy as np
import pytest

from phi_run.backends.dtypes import DTYPES, format_of
from phi_run.backends.numpy import epilogues, experts, float8
from phi_run.cases import SHIPPED
from phi_run.conformance.files.case import LARGE
from phi_run.conformance.files.casefile import read_cases
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.scope import shipped_suites
from phi_run.conformance.inputs.suite import built_in_signatures, written_cases
from phi_run.conformance.kernels import SPECS

from .judging import failures, numpy_kernel, plain

ROTARY = ["fused_rotary_position_embedding", "fused_rotary_position_embedding_grad"]
#: The kernels that read a quantised weight, with their names for it and for its scales.
READERS = {"weight_only_linear": ("weight", "weight_scale"), "weight_dequantize": ("x", "scale")}


def first_failure(name, kernel, dtype="bfloat16", wanted=lambda case: True):
    """Among the probes, since a written case would show only that somebody had thought of the slip."""
    found = next(failures(name, kernel, dtype, lambda case: case.generated and wanted(case)), None)
    assert found, f"the faulty {name} passed"
    return found[1]


def misreading(name, argument, change):
    """The right kernel, given `change(value, arguments)` for one argument."""
    right = numpy_kernel(name)
    return lambda ctx, **given: right(ctx, **{**given, argument: change(given[argument], given)})


def miswriting(name, change):
    """The right kernel, whose outputs `change(*outputs, **arguments)` then spoils in place."""
    right = numpy_kernel(name)

    def kernel(ctx, **given):
        outputs = right(ctx, **given)
        change(*(outputs if isinstance(outputs, tuple) else [outputs]), **given)
        return outputs

    return kernel


def grouped(case):
    return case.attrs.get("group_size", -1) > 0


@pytest.mark.parametrize("name", ROTARY)
@pytest.mark.parametrize("neighbours", [True, False], ids=["halves interleaved", "neighbours taken as halves"])
def test_a_rotation_of_the_wrong_pairs_fails(name, neighbours):
    kernel = misreading(name, "use_neox_rotary_style", lambda own, given: own if given["sin"] is None else neighbours)
    assert "the other of neighbours and halves" in first_failure(name, kernel)


def swapped(weight, given):
    codes = weight.view(np.uint8)
    return (codes << 4 | codes >> 4).view(np.int8) if "int4" in given.get("algo", given.get("weight_dtype")) else weight


@pytest.mark.parametrize("name", READERS)
def test_int4_read_with_its_nibbles_swapped_fails(name):
    assert "int4 of each byte were swapped" in first_failure(name, misreading(name, READERS[name][0], swapped))


def test_int4_written_with_its_nibbles_swapped_fails():
    kernel = miswriting("weight_quantize", lambda out, _, **given: np.copyto(out, swapped(out, given)))
    assert "it must be x over its scale" in first_failure("weight_quantize", kernel)


@pytest.mark.parametrize("name", READERS)
def test_the_scale_of_the_next_group_fails(name):
    kernel = misreading(name, READERS[name][1], lambda scale, _: np.roll(scale, -1, 0) if scale.ndim == 2 else scale)
    assert "each group had the scale of the next" in first_failure(name, kernel, wanted=grouped)


@pytest.mark.parametrize("operand", "AB")
def test_a_float8_product_with_the_scale_of_the_next_block_fails(operand):
    def following(scale, given):
        return np.roll(scale, -1, 0) if given[f"is_{operand}_1d_scaled"] else scale

    kernel = misreading("fp8_gemm_blockwise", f"{operand}_scale", following)
    assert "elements are off" in first_failure("fp8_gemm_blockwise", kernel)


def test_a_float8_quantiser_that_stores_the_scale_of_the_next_block_fails():
    def shift(_, scale, *transposed, output_scale_transpose, **given):
        if scale is not None:
            scale[...] = np.roll(scale, -1, int(not output_scale_transpose))

    assert "elements are off" in first_failure("fp8_quant_blockwise", miswriting("fp8_quant_blockwise", shift))


@pytest.mark.parametrize("name", ["fused_bias_act", "fused_rms_norm_quant", "fused_bias_residual_layernorm"])
def test_float8_that_overflows_where_it_must_saturate_fails(name, monkeypatch):
    right = epilogues.quantize_result

    def unclamped(x, scale, round_type, most, least):
        if scale > 0 and (most, least) == (448, -448):
            return (x * np.float32(most * scale)).astype(DTYPES["float8_e4m3fn"])
        return right(x, scale, round_type, most, least)

    monkeypatch.setattr(epilogues, "quantize_result", unclamped)
    text = first_failure(name, numpy_kernel(name), wanted=lambda case: case.attrs.get("quant_max_bound") == 448)
    assert "got nan" in text and "448" in text


def test_a_float8_quantiser_whose_largest_element_overflows_fails():
    def quantize(*arguments):
        """The power of two is one too small, and the elements agree with it."""
        q, scale, *transposed = float8.fp8_quant_blockwise(*arguments)
        if q is None or not arguments[-2] or arguments[-1]:
            return q, scale, *transposed
        return (2 * q).astype(DTYPES["float8_e4m3fn"]), scale / 2, *transposed

    assert "0.5 times the expected" in first_failure("fp8_quant_blockwise", plain("fp8_quant_blockwise", quantize))


@pytest.mark.parametrize("tied", [False, True], ids=["always", "at a tie"])
def test_a_gate_that_sends_a_token_to_its_expert_twice_fails(tied):
    def dispatch(x, gates, bias, k, capacity, use_pad):
        """All outputs agree with the repeated choice."""
        scores = gates if bias is None else gates + bias
        chosen = np.argsort(-scores, stable=True)[:, :k]
        best = np.take_along_axis(scores, chosen, 1)
        chosen[:, 1:2] = np.where((best[:, 1:2] == best[:, :1]) | (not tied), chosen[:, :1], chosen[:, 1:2])
        return experts.dispatched(x, gates, chosen, capacity, use_pad)

    assert "expert_id" in first_failure("moe_gate_dispatch", plain("moe_gate_dispatch", dispatch))


def test_a_token_that_is_copied_to_its_expert_twice_fails():
    def repeat(rows, rowmap, *others, **given):
        """Into the padding that follows it."""
        for row in [] if rows is None else np.setdiff1d(rowmap[rowmap >= 0] + 1, [*rowmap.ravel(), len(rows)])[:1]:
            rows[row] = rows[row - 1]

    kernel = miswriting("moe_permute", repeat)
    assert "hidden_states_unzipped" in first_failure("moe_permute", kernel, wanted=lambda case: not case.outputs)


#: The count of each expert's tokens, from the outputs and the arguments.
LOADS = {
    "moe_gate_dispatch": lambda outputs, given: np.diff(outputs[3], prepend=0),
    "moe_permute": lambda outputs, given: (outputs[1] >= 0).sum(0),
    "moe_unpermute": lambda outputs, given: (given["zipped_expertwise_rowmap"] >= 0).sum(0),
}


@pytest.mark.parametrize("name", LOADS)
def test_a_probe_has_an_expert_with_no_tokens_between_busy_ones(name):
    def spoil(*outputs, **given):
        if outputs[0] is not None and not np.trim_zeros(LOADS[name](outputs, given)).all():
            outputs[0][...] = 0

    assert "elements are off" in first_failure(name, miswriting(name, spoil), wanted=lambda case: not case.outputs)


@pytest.mark.sweep
@pytest.mark.parametrize("name", [*READERS, "weight_quantize"])
@pytest.mark.parametrize(("size", "bits"), [(64, "int4"), (64, "int8"), (128, "int4"), (128, "int8")])
def test_a_probe_has_several_groups_of_each_size(name, size, bits):
    def spoil(*outputs, **given):
        scale = outputs[1] if name == "weight_quantize" else given[READERS[name][1]]
        if scale is not None and len(scale) > 1 and bits in given.get("algo", given.get("weight_dtype")):
            outputs[-1][...] = 0

    of_that_size = lambda case: case.attrs.get("group_size") == size  # noqa: E731
    assert "elements are off" in first_failure(name, miswriting(name, spoil), wanted=of_that_size)


@pytest.mark.sweep
@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("end", ["low", "high"])
def test_scales_of_weights_reach_both_ends_of_their_range(name, dtype, end):
    def lost(scale, _):
        """Subnormal, or within a factor of 2 of the scale that the largest number has in int8."""
        own = format_of(dtype)
        extreme = scale < own.smallest_normal if end == "low" else scale > own.largest / 127 / 2
        return np.where(extreme, np.zeros_like(scale), scale)

    of_a_kind = lambda case: not case.name.startswith(("shape", "tail", "tile", "empty"))  # noqa: E731
    assert "elements are off" in first_failure(name, misreading(name, READERS[name][1], lost), dtype, of_a_kind)


@pytest.mark.sweep
@pytest.mark.parametrize("limits", [(2.0**-70, None), (None, 2.0**70)], ids=["low", "high"])
def test_scales_of_float8_blocks_are_huge_and_tiny(limits):
    kernel = misreading("fp8_gemm_blockwise", "A_scale", lambda scale, _: scale.clip(*limits))
    assert "elements are off" in first_failure("fp8_gemm_blockwise", kernel)


@pytest.mark.parametrize("mode", ["truncated", "non-truncated"])
def test_a_sampler_that_has_only_one_mode_fails(mode):
    kernel = misreading("top_p_sampling", "mode", lambda *_: mode)
    of_many_rows = lambda case: "32768x5" in case.name  # noqa: E731
    assert "nucleus's" in first_failure("top_p_sampling", kernel, "float32", of_many_rows)


@pytest.mark.sweep
def test_every_kernel_has_a_workload_and_a_large_case_that_are_valid():
    signatures, kernels = built_in_signatures(), shipped_suites()["llm"].kernels
    timed = [case for name in ("llm", "attention") for case in read_cases(SHIPPED / f"bench/{name}.yaml", signatures)]
    assert {case.kernel for case in timed} == kernels
    own = read_cases(SHIPPED / "bench/llm.yaml", signatures)
    for name in {case.kernel for case in own}:
        large = [case for case in written_cases(signatures[name], signatures) if LARGE in case.tags]
        assert large, name
        for case in (*large, *(each for each in own if each.kernel == name)):
            assert SPECS[name].validate(Binder(SPECS[name], case, case.dtypes[0], 0).outlined())


@pytest.mark.sweep
def test_bench_times_a_sampler_whose_one_probability_looks_like_a_view(phi):
    ran = phi(
        "bench", "top_p_sampling", "--case", "decode-1", "--backend", "cpu:numpy", "--seconds", 0.02, "--looks", 1
    )
    assert ran.code == 0 and "GB/s" in ran.out, ran.out


@pytest.mark.parametrize("mode", ["truncated", "non-truncated"])
@pytest.mark.parametrize("most", [pytest.param(256, marks=pytest.mark.sweep), 2048])
def test_a_sampler_that_draws_only_from_the_likeliest_tokens_fails(most, mode):
    kernel = misreading("top_p_sampling", "x", lambda x, _: x * (x >= np.sort(x)[:, -most, None]))
    [(_, text)] = failures("top_p_sampling", kernel, "float32", lambda case: case.name == f"flat-{mode}")
    assert "nucleus's probabilities" in text


def test_a_sampler_that_is_greedy_under_a_seed_fails():
    def none(ps, given):
        return ps * (given["seed"] == -1 or given["topp_seed"] is not None)

    assert "other seeds" in first_failure("top_p_sampling", misreading("top_p_sampling", "ps", none), "float32")


@pytest.mark.parametrize(
    ("taken", "floor", "most"),
    [(0, -np.inf, 99), (-1, -np.inf, 99), (-1e4, -np.inf, 99), (-np.inf, 0, 99), (-np.inf, -np.inf, 8)],
    ids=["taken is 0", "taken is -1", "taken is -10,000", "scores clamped at 0", "only 8 choices"],
)
def test_a_gate_that_needs_positive_scores_or_few_choices_fails(taken, floor, most):
    def dispatch(x, gates, bias, k, capacity, use_pad):
        scores, chosen = np.maximum(gates if bias is None else gates + bias, floor), np.zeros((len(x), k), np.int64)
        for turn in range(min(k, most)):
            chosen[:, turn] = scores.argmax(1)
            scores[np.arange(len(x)), chosen[:, turn]] = taken
        return experts.dispatched(x, gates, chosen, capacity, use_pad)

    kernel, of_shapes = plain("moe_gate_dispatch", dispatch), lambda case: case.name.startswith(("shape", "tail"))
    assert "expert_id" in first_failure("moe_gate_dispatch", kernel, wanted=of_shapes)


@pytest.mark.parametrize("operand", "AB")
def test_a_float8_product_whose_partial_square_has_the_scale_before_it_fails(operand):
    def floored(scale, given):
        whole = max(len(given[operand]) // 128, 1)
        return scale if given[f"is_{operand}_1d_scaled"] else scale[np.arange(len(scale)).clip(max=whole - 1)]

    kernel = misreading("fp8_gemm_blockwise", f"{operand}_scale", floored)
    assert "elements are off" in first_failure("fp8_gemm_blockwise", kernel, wanted=lambda case: "576" in case.name)


@pytest.mark.parametrize("name", ROTARY)
@pytest.mark.parametrize("far", ["far-positions", "far-into-a-table"])
def test_positions_in_16_bits_fail(name, far):
    kernel = misreading(name, "position_ids", lambda ids, _: None if ids is None else ids % 2**16)
    [(_, text)] = failures(name, kernel, "bfloat16", lambda case: case.name == far)
    assert "elements are off" in text
