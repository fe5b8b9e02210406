# Expected values were computed by PyTorch 2.13 in float64. Those of integers and bools, of casts and of cases that
# PyTorch refuses or gets wrong follow from the definitions, by exact arithmetic.
kernel: sum
cases:
  - name: outer-axes
    dtypes: [float16, bfloat16, float32, float64, int32, int64, complex64, complex128, int8, uint8, int16]
    inputs: {x: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}
    attrs: {dims: [0, -1], keep_dim: true}
    expect: {out: [[[14], [22]]]}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {out: [0, 0]}
  - name: truths-are-counted
    dtypes: [bool]
    inputs: {x: [true, false, true]}
    expect: {out: 2}
  - name: int32-is-promoted
    dtypes: [int32]
    inputs: {x: [2147483647, 1]}
    expect: {out: 2147483648}
  - name: int8-wraps
    dtypes: [int8]
    inputs: {x: [127, 1]}
    expect: {out: -128}
  - name: cast-comes-first
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [0.75, 0.75, -2.5]}
    attrs: {out_dtype: int64}
    expect: {out: -2}
  - name: cast-to-bool
    dtypes: [float32, int32]
    inputs: {x: [[1, -1], [0, 0]]}
    attrs: {dims: [1], out_dtype: bool}
    expect: {out: [true, false]}
  - name: wider-result
    dtypes: [float32]
    inputs: {x: [16777216, 1]}
    attrs: {out_dtype: float64}
    expect: {out: 16777217}
  - name: half-result
    dtypes: [float16, float32]
    inputs: {x: [2048, 1, 1]}
    attrs: {out_dtype: float16}
    expect: {out: 2050}
  - name: repeated-axis
    inputs: {x: {shape: [2, 3]}}
    attrs: {dims: [0, -2]}
    expect: {error: invalid_argument}
  - name: invalid-axis
    inputs: {x: {shape: [2, 3]}}
    attrs: {dims: [2]}
    expect: {error: invalid_argument}
  - name: no-elements-cast
    dtypes: [float16, bfloat16, float32, float64, int32]
    inputs: {x: {shape: [0]}}
    attrs: {out_dtype: int16}
    expect: {out: 0}
---
kernel: sum_grad
cases:
  - name: rows
    dtypes: [float16, bfloat16, float32, float64, int32, int64, complex64, complex128]
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out_grad: [1, 2]}
    attrs: {dims: [1]}
    expect: {x_grad: [[1, 1, 1], [2, 2, 2]]}
  - name: reduce-all
    dtypes: [float16, bfloat16, float32, float64, int32, int64, complex64, complex128]
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out_grad: 3}
    attrs: {dims: [1], reduce_all: true}
    expect: {x_grad: [[3, 3, 3], [3, 3, 3]]}
---
kernel: mean
cases:
  - name: rows
    dtypes: [float16, bfloat16, float32, float64, int32, int64, complex64, complex128]
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {dims: [1]}
    expect: {out: [3, 4]}
  - name: no-elements
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {out: [nan, nan]}
  - name: cut-toward-zero
    dtypes: [int32, int64]
    inputs: {x: [[1, 2, -8], [1, 2, 8]]}
    attrs: {dims: [1]}
    expect: {out: [-1, 3]}
  - name: every-bit
    dtypes: [int32, int64]
    inputs: {x: [16777217, 16777217]}
    expect: {out: 16777217}
  - name: past-int32
    dtypes: [int64]
    inputs: {x: [1099511627776, 2199023255552]}
    expect: {out: 1649267441664}
  - name: truths
    dtypes: [bool]
    inputs: {x: [[true, false], [false, false]]}
    attrs: {dims: [1]}
    expect: {out: [true, false]}
  - name: llama-norm
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 4096]}}
    attrs: {dims: [-1], keep_dim: true}
---
kernel: mean_grad
cases:
  - name: columns
    dtypes: [float16, bfloat16, float32, float64, complex64, complex128]
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out_grad: [1, 2, 3]}
    attrs: {dims: [0]}
    expect: {x_grad: [[0.5, 1, 1.5], [0.5, 1, 1.5]]}
  - name: cut-toward-zero
    dtypes: [int32, int64]
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out_grad: [-7, 7]}
    attrs: {dims: [1]}
    expect: {x_grad: [[-2, -2, -2], [2, 2, 2]]}
  - name: llama-norm
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 4096]}}
    attrs: {dims: [-1], keep_dim: true}
---
kernel: mean_all
cases:
  - name: matrix
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    expect: {out: 3.5}
  - name: past-256
    inputs: {x: [256, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}
    expect: {out: 16.9375}
---
kernel: mean_all_grad
cases:
  - name: matrix
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out_grad: 3}
    expect: {x_grad: [[0.5, 0.5, 0.5], [0.5, 0.5, 0.5]]}
  - name: past-256
    dtypes: [bfloat16]
    inputs: {x: {shape: [257], fill: 0}, out_grad: 1}
    expect: {x_grad: {shape: [257], fill: 0.0038910505836575876}}
---
kernel: prod
cases:
  - name: outer-axes
    inputs: {x: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}
    attrs: {dims: [0, 2]}
    expect: {out: [60, 672]}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {out: [1, 1]}
  - name: complex
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, 0+3j, 2]}
    expect: {out: -12+6j}
  - name: wraps
    dtypes: [int32]
    inputs: {x: [65537, 65537]}
    expect: {out: 131073}
  - name: rounded-once
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: {shape: [48], fill: 1.0234375}}
    expect: {out: 3.0404904830541555}
---
kernel: prod_grad
cases:
  - name: no-zero
    dtypes: [float16, bfloat16, float32, float64, complex64, complex128]
    inputs: {x: [2, 3, 4], out: 24, out_grad: 5}
    expect: {x_grad: [60, 40, 30]}
  - name: zeros
    dtypes: [float16, bfloat16, float32, float64, complex64, complex128]
    inputs: {x: [[2, 0, 4], [0, 3, 0]], out: [0, 0], out_grad: [5, 7]}
    attrs: {dims: [1]}
    expect: {x_grad: [[0, 40, 0], [0, 0, 0]]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, 0+3j, 2], out: -12+6j, out_grad: 1-1j}
    expect: {x_grad: [-6-6j, -2-6j, -9+3j]}
  - name: integers
    dtypes: [int32, int64]
    inputs: {x: [2, 3, 4], out: 24, out_grad: 5}
    expect: {x_grad: [60, 40, 30]}
---
kernel: max
cases:
  - name: rows
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {dims: [-1]}
    expect: {out: [5, 6]}
  - name: nan-wins
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [[nan, 1, 2], [1, nan, 2], [1, 2, nan]]}
    attrs: {dims: [1]}
    expect: {out: [nan, nan, nan]}
  - name: only-infinite
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [-inf, -inf]}
    expect: {out: -inf}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {error: invalid_argument}
---
kernel: max_grad
cases:
  - name: ties-share
    inputs: {x: [[3, 3, 1], [1, 2, 0]], out: [3, 2], out_grad: [4, 5]}
    attrs: {dims: [1]}
    expect: {x_grad: [[2, 2, 0], [0, 5, 0]]}
  - name: reduce-all
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out: 6, out_grad: 2}
    attrs: {dims: [1], reduce_all: true}
    expect: {x_grad: [[0, 0, 0], [0, 0, 2]]}
  - name: rank-5
    inputs:
      x: [[[[[1]], [[2]]], [[[3]], [[4]]]], [[[[8]], [[7]]], [[[6]], [[5]]]]]
      out: [[[4]], [[8]]]
      out_grad: [[[3]], [[5]]]
    attrs: {dims: [1, 2]}
    expect: {x_grad: [[[[[0]], [[0]]], [[[0]], [[3]]]], [[[[5]], [[0]]], [[[0]], [[0]]]]]}
---
kernel: amax
cases:
  - name: rows
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {dims: [-1]}
    expect: {out: [5, 6]}
  - name: nan-wins
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [[nan, 1, 2], [1, nan, 2], [1, 2, nan]]}
    attrs: {dims: [1]}
    expect: {out: [nan, nan, nan]}
  - name: only-infinite
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [-inf, -inf]}
    expect: {out: -inf}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {error: invalid_argument}
---
kernel: amax_grad
cases:
  - name: ties-share
    inputs: {x: [[3, 3, 1], [1, 2, 0]], out: [3, 2], out_grad: [4, 5]}
    attrs: {dims: [1]}
    expect: {x_grad: [[2, 2, 0], [0, 5, 0]]}
  - name: reduce-all
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out: 6, out_grad: 2}
    attrs: {dims: [1], reduce_all: true}
    expect: {x_grad: [[0, 0, 0], [0, 0, 2]]}
  - name: rank-5
    inputs:
      x: [[[[[1]], [[2]]], [[[3]], [[4]]]], [[[[8]], [[7]]], [[[6]], [[5]]]]]
      out: [[[4]], [[8]]]
      out_grad: [[[3]], [[5]]]
    attrs: {dims: [1, 2]}
    expect: {x_grad: [[[[[0]], [[0]]], [[[0]], [[3]]]], [[[[5]], [[0]]], [[[0]], [[0]]]]]}
---
kernel: min
cases:
  - name: rows
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {dims: [-1]}
    expect: {out: [1, 2]}
  - name: nan-wins
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [[nan, 1, 2], [1, nan, 2], [1, 2, nan]]}
    attrs: {dims: [1]}
    expect: {out: [nan, nan, nan]}
  - name: only-infinite
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [inf, inf]}
    expect: {out: inf}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {error: invalid_argument}
---
kernel: min_grad
cases:
  - name: ties-share
    inputs: {x: [[-3, -3, -1], [-1, -2, 0]], out: [-3, -2], out_grad: [4, 5]}
    attrs: {dims: [1]}
    expect: {x_grad: [[2, 2, 0], [0, 5, 0]]}
  - name: reduce-all
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out: 1, out_grad: 2}
    attrs: {dims: [1], reduce_all: true}
    expect: {x_grad: [[2, 0, 0], [0, 0, 0]]}
  - name: rank-5
    inputs:
      x: [[[[[1]], [[2]]], [[[3]], [[4]]]], [[[[8]], [[7]]], [[[6]], [[5]]]]]
      out: [[[1]], [[5]]]
      out_grad: [[[3]], [[5]]]
    attrs: {dims: [1, 2]}
    expect: {x_grad: [[[[[3]], [[0]]], [[[0]], [[0]]]], [[[[0]], [[0]]], [[[0]], [[5]]]]]}
---
kernel: amin
cases:
  - name: rows
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {dims: [-1]}
    expect: {out: [1, 2]}
  - name: nan-wins
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [[nan, 1, 2], [1, nan, 2], [1, 2, nan]]}
    attrs: {dims: [1]}
    expect: {out: [nan, nan, nan]}
  - name: only-infinite
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [inf, inf]}
    expect: {out: inf}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {error: invalid_argument}
---
kernel: amin_grad
cases:
  - name: ties-share
    inputs: {x: [[-3, -3, -1], [-1, -2, 0]], out: [-3, -2], out_grad: [4, 5]}
    attrs: {dims: [1]}
    expect: {x_grad: [[2, 2, 0], [0, 5, 0]]}
  - name: reduce-all
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out: 1, out_grad: 2}
    attrs: {dims: [1], reduce_all: true}
    expect: {x_grad: [[2, 0, 0], [0, 0, 0]]}
  - name: rank-5
    inputs:
      x: [[[[[1]], [[2]]], [[[3]], [[4]]]], [[[[8]], [[7]]], [[[6]], [[5]]]]]
      out: [[[1]], [[5]]]
      out_grad: [[[3]], [[5]]]
    attrs: {dims: [1, 2]}
    expect: {x_grad: [[[[[3]], [[0]]], [[[0]], [[0]]]], [[[[0]], [[0]]], [[[0]], [[5]]]]]}
---
kernel: argmax
cases:
  - name: first-of-ties
    inputs: {x: [[2, 7, 7, 2], [5, 1, 5, 1]]}
    attrs: {axis: 1, keepdims: true, dtype: int32}
    expect: {out: [[1], [0]]}
  - name: flattened
    inputs: {x: [[3, 0, 2], [4, 9, 1]]}
    attrs: {flatten: true}
    expect: {out: 4}
  - name: nan-wins
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [1, nan, 2, nan]}
    expect: {out: 1}
  - name: every-bit
    dtypes: [int64]
    inputs: {x: [1152921504606846977, 1152921504606846978, 1152921504606846976]}
    expect: {out: 1}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {axis: 1}
    expect: {error: invalid_argument}
  - name: invalid-dtype
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {dtype: int16}
    expect: {error: invalid_argument}
  - name: rank-7
    inputs: {x: [[[[[[[1]]]]]], [[[[[[2]]]]]]]}
    expect: {out: [[[[[[1]]]]]]}
---
kernel: argmin
cases:
  - name: first-of-ties
    inputs: {x: [[2, 7, 7, 2], [5, 1, 5, 1]]}
    attrs: {axis: 1, keepdims: true, dtype: int32}
    expect: {out: [[0], [1]]}
  - name: flattened
    inputs: {x: [[3, 0, 2], [4, 9, 1]]}
    attrs: {flatten: true}
    expect: {out: 1}
  - name: nan-wins
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [1, nan, 2, nan]}
    expect: {out: 1}
  - name: every-bit
    dtypes: [int64]
    inputs: {x: [1152921504606846977, 1152921504606846978, 1152921504606846976]}
    expect: {out: 2}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {axis: 1}
    expect: {error: invalid_argument}
  - name: invalid-dtype
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {dtype: int16}
    expect: {error: invalid_argument}
  - name: rank-7
    inputs: {x: [[[[[[[1]]]]]], [[[[[[2]]]]]]]}
    expect: {out: [[[[[[0]]]]]]}
---
kernel: all
cases:
  - name: rows
    inputs: {x: [[1, 1], [1, 0], [0, 0]]}
    attrs: {dims: [1]}
    expect: {out: [true, false, false]}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {out: [true, true]}
  - name: nan-is-true
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [[nan], [0]]}
    attrs: {dims: [1]}
    expect: {out: [true, false]}
  - name: imaginary-is-true
    dtypes: [complex64, complex128]
    inputs: {x: [[0+1j], [0]]}
    attrs: {dims: [1]}
    expect: {out: [true, false]}
  - name: smallest-is-true
    dtypes: [float32]
    inputs: {x: [1e-45]}
    expect: {out: true}
  - name: high-bits-are-true
    dtypes: [int32]
    inputs: {x: [65536]}
    expect: {out: true}
  - name: highest-bits-are-true
    dtypes: [int64]
    inputs: {x: [4294967296]}
    expect: {out: true}
---
kernel: any
cases:
  - name: rows
    inputs: {x: [[1, 1], [1, 0], [0, 0]]}
    attrs: {dims: [1]}
    expect: {out: [true, true, false]}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {dims: [1]}
    expect: {out: [false, false]}
  - name: nan-is-true
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [[nan], [0]]}
    attrs: {dims: [1]}
    expect: {out: [true, false]}
  - name: imaginary-is-true
    dtypes: [complex64, complex128]
    inputs: {x: [[0+1j], [0]]}
    attrs: {dims: [1]}
    expect: {out: [true, false]}
  - name: smallest-is-true
    dtypes: [float32]
    inputs: {x: [1e-45]}
    expect: {out: true}
  - name: high-bits-are-true
    dtypes: [int32]
    inputs: {x: [65536]}
    expect: {out: true}
  - name: highest-bits-are-true
    dtypes: [int64]
    inputs: {x: [4294967296]}
    expect: {out: true}
