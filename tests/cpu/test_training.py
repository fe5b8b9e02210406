"""The tuned training kernels at sizes that start threads, and with stores past the caches, which no probe reaches."""

import sys
import tracemalloc

import pytest

from phi_run.backends.tensors import nbytes_of
from phi_run.conformance.judge.explanation import identical

ROWS, IMAGES = "{shape: [1031, 517]}", "{shape: [5, 19, 67, 83]}"
NORM = f"inputs: {{x: {ROWS}, scale: {{shape: [517]}}, bias: {{shape: [517]}}}}"
BATCH = f"inputs: {{x: {IMAGES}, scale: {{shape: [19]}}, bias: {{shape: [19]}}}}, attrs: {{is_test: false}}"
WINDOW = (
    f"inputs: {{x: {IMAGES}}}, attrs: {{kernel_size: [3, 3], strides: [2, 2], paddings: [1, 1], pooling_type: max}}"
)
EDGES = "inputs: {x: {shape: [9001, 67]}, src_index: {shape: [70001]}, dst_index: {shape: [70001], draw: zipf}}"
GRAPH = "{shape: [9001, 9001], nnz: 200001, pattern: power-law}"
CONVOLUTION = "inputs: {input: {shape: [9, 70, 32, 32]}, filter: {shape: [67, 70, 3, 3]}}, attrs: {paddings: [1, 1]}"
HEADS = "inputs: {q: {shape: [3, 301, 6, 80]}, k: {shape: [3, 301, 3, 80]}}, attrs: {causal: true}"
CASES = {
    "gelu_grad": f"inputs: {{x: {ROWS}}}",
    "swiglu_grad": f"inputs: {{x: {ROWS}, y: {ROWS}}}",
    "multiply_grad": f"inputs: {{x: {ROWS}, y: {{shape: [517]}}}}",
    "dropout_grad": f"inputs: {{out_grad: {ROWS}}}, attrs: {{p: 0.1}}",
    "softmax": f"inputs: {{x: {ROWS}}}",
    "softmax_grad": f"inputs: {{out: {IMAGES}}}, attrs: {{axis: 1}}",
    "cross_entropy_with_softmax": f"inputs: {{logits: {ROWS}}}",
    "layer_norm": NORM,
    "layer_norm_grad": NORM,
    "batch_norm": BATCH,
    "batch_norm_grad": BATCH,
    "embedding": f"inputs: {{inputx: {{shape: [2003], draw: zipf}}, weight: {ROWS}}}",
    "embedding_grad": f"inputs: {{input: {{shape: [2003], draw: zipf}}, weight: {ROWS}}}",
    "sum": f"inputs: {{x: {ROWS}}}, attrs: {{dims: [0]}}",
    "max": f"inputs: {{x: {ROWS}}}, attrs: {{dims: [1]}}",
    "transpose": f"inputs: {{x: {ROWS}}}, attrs: {{axis: [1, 0]}}",
    "adamw": f"inputs: {{param: {ROWS}}}, attrs: {{with_decay: true}}",
    "pool2d": WINDOW,
    "pool2d_grad": WINDOW,
    "send_u_recv": EDGES,
    "send_u_recv_grad": EDGES,
    "softmax_csr": f"inputs: {{x: {GRAPH}}}",
    "matmul_csr_dense_grad": f"inputs: {{x: {GRAPH}, y: {{shape: [9001, 19]}}}}",
    "conv2d": CONVOLUTION,
    "conv2d_grad": CONVOLUTION,
    "flash_attn": HEADS,
    "flash_attn_grad": HEADS,
    "rms_norm_grad": f"inputs: {{x: {ROWS}, scale: {{shape: [517]}}}}, attrs: {{normalized_shape: [517]}}",
    "fused_rotary_position_embedding": "inputs: {q: {shape: [3, 257, 8, 80]}}",
    "fused_bias_act": "inputs: {x: {shape: [1031, 518]}, bias: {shape: [518]}}, attrs: {act_method: swiglu}",
}
SAMPLE = (
    "gelu_grad",
    "softmax",
    "layer_norm_grad",
    "embedding_grad",
    "sum",
    "send_u_recv",
    "conv2d_grad",
    "flash_attn",
)


@pytest.fixture
def far(monkeypatch):
    for name, module in list(sys.modules.items()):
        if name.startswith("phi_run.backends.cpu.") and hasattr(module, "FAR_BYTES"):
            monkeypatch.setattr(module, "FAR_BYTES", 0)


def chosen(sweep):
    if sweep:
        return [(kernel, dtype) for kernel in CASES for dtype in ("float32", "bfloat16", "float16")]
    return [(kernel, "float32") for kernel in SAMPLE]


def test_each_thread_count_is_right_and_repeats_bit_for_bit(bind, far, sweep):
    for kernel, dtype in chosen(sweep):
        bound = bind(kernel, CASES[kernel], dtype)
        for count in (1, 2, 7):
            first = bound.run(count)
            assert bound.fault(first) is None, (kernel, dtype, count)
            assert identical(first, bound.run(count)), (kernel, dtype, count)


@pytest.mark.sweep
def test_one_key_head_is_shared_out_among_threads(bind):
    bound = bind("flash_attn_grad", "inputs: {q: {shape: [1, 301, 6, 80]}, k: {shape: [1, 301, 1, 80]}}", "float32")
    alone, shared = bound.run(1), bound.run(4)
    assert bound.fault(shared) is None
    assert (alone["dq"] == shared["dq"]).all() and (alone["dk"] != shared["dk"]).any()


def test_scratch_memory_stays_within_inputs_plus_outputs(bind, sweep):
    for kernel, dtype in chosen(sweep):
        bound = bind(kernel, CASES[kernel], dtype)
        bound.run(2)
        tracemalloc.start()
        outputs = sum(map(nbytes_of, bound.run(2).values()))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak - outputs <= bound.arguments.nbytes, (kernel, dtype)
