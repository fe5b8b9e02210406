# Expected values were computed by PyTorch 2.13 in float64.
kernel: reshape
cases:
  - name: inferred
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attrs: {shape: [-1, 2]}
    expect: {out: [[1, 2], [3, 4], [5, 6]]}
  - name: invalid-count
    inputs: {x: {shape: [2, 3]}}
    attrs: {shape: [4, -1]}
    expect: {error: invalid_argument}
---
kernel: reshape_grad
cases:
  - name: two-by-three
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[0, 0, 0], [0, 0, 0]], out_grad: [1, 2, 3, 4, 5, 6]}
    expect: {x_grad: [[1, 2, 3], [4, 5, 6]]}
  - name: invalid-count
    inputs: {x: {shape: [2, 3]}, out_grad: {shape: [5]}}
    expect: {error: invalid_argument}
---
kernel: flatten_grad
cases:
  - name: two-by-three
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[0, 0, 0], [0, 0, 0]], out_grad: [1, 2, 3, 4, 5, 6]}
    expect: {x_grad: [[1, 2, 3], [4, 5, 6]]}
  - name: invalid-count
    inputs: {x: {shape: [2, 3]}, out_grad: {shape: [5]}}
    expect: {error: invalid_argument}
---
kernel: unsqueeze_grad
cases:
  - name: two-by-three
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[0, 0, 0], [0, 0, 0]], dout: [[[1, 2, 3], [4, 5, 6]]]}
    expect: {dx: [[1, 2, 3], [4, 5, 6]]}
  - name: invalid-count
    inputs: {x: {shape: [2, 3]}, dout: {shape: [5]}}
    expect: {error: invalid_argument}
---
kernel: flatten
cases:
  - name: leading-axes
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}
    attrs: {stop_axis: 1}
    expect: {out: [[1, 2], [3, 4], [5, 6], [7, 8]]}
  - name: invalid-order
    inputs: {x: {shape: [2, 3]}}
    attrs: {start_axis: 1, stop_axis: 0}
    expect: {error: invalid_argument}
---
kernel: unsqueeze
cases:
  - name: in-turn
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attrs: {axes: [2, 0]}
    expect: {out: [[[[1], [2], [3]], [[4], [5], [6]]]]}
  - name: invalid-axis
    inputs: {x: {shape: [2, 3]}}
    attrs: {axes: [3]}
    expect: {error: invalid_argument}
---
kernel: transpose
cases:
  - name: rotated
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[[1, 2, 3], [4, 5, 6]]]}
    attrs: {axis: [2, 0, 1]}
    expect: {out: [[[1, 4]], [[2, 5]], [[3, 6]]]}
  - name: invalid-repeated-axis
    inputs: {x: {shape: [2, 3]}}
    attrs: {axis: [1, 1]}
    expect: {error: invalid_argument}
  - name: llama-heads
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 32, 128]}}
    attrs: {axis: [0, 2, 1, 3]}
---
kernel: transpose_grad
cases:
  - name: rotated
    dtypes: [float32, bfloat16, int32]
    inputs: {out_grad: [[[1, 2, 3], [4, 5, 6]]]}
    attrs: {axis: [2, 0, 1]}
    expect: {x_grad: [[[1], [2], [3]], [[4], [5], [6]]]}
  - name: llama-heads
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {out_grad: {shape: [1, 32, 2048, 128]}}
    attrs: {axis: [0, 2, 1, 3]}
---
kernel: squeeze
cases:
  - name: other-extents-stay
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[[1], [2]]]}
    attrs: {axes: [1, -1]}
    expect: {out: [[1, 2]]}
---
kernel: squeeze_grad
cases:
  - name: all-ones
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[[0], [0]]], dout: [1, 2]}
    expect: {dx: [[[1], [2]]]}
