# out = x @ vec, for x of [m, n] and vec of [n].
kernel: mv
cases:
  - name: two-by-three
    inputs:
      x: [[1, 2, 3], [4, 5, 6]]
      vec: [2, -1, 0.5]
    expect:
      out: [1.5, 6]
  - name: square                    # the transpose would fit too, and give [31, 42]
    inputs:
      x: [[1, 2], [3, 4]]
      vec: [1, 10]
    expect:
      out: [21, 43]
  - name: one-column
    inputs:
      x: [[1], [-2], [3]]
      vec: [4]
    expect:
      out: [4, -8, 12]

  # Edges
  - name: no-rows
    inputs: {x: {shape: [0, 3]}, vec: [1, 2, 3]}
    expect: {out: {shape: [0], data: []}}
  - name: sum-over-nothing
    inputs: {x: {shape: [2, 0]}, vec: {shape: [0]}}
    expect: {out: [0, 0]}
  - name: nan-stays-in-its-row
    inputs: {x: [[.nan, 1], [.inf, 1], [.inf, -.inf], [1, 1]], vec: [2, 3]}
    expect: {out: [.nan, .inf, .nan, 5]}
  - name: zero-times-infinity       # a zero in vec does not excuse its column
    inputs: {x: [[.inf, 1], [2, 1]], vec: [0, 3]}
    expect: {out: [.nan, 3]}
  - name: float16-rounds-once       # 2048 + 1 rounds back to 2048
    dtypes: [float16]
    inputs: {x: [[64, 1, 1, 1, 1]], vec: [32, 1, 1, 1, 1]}
    expect: {out: [2052]}
    tolerance: {rtol: 0, atol: 0}
  - name: float16-products-past-max     # 256 * 256 overflows float16, though the sum does not
    dtypes: [float16]
    inputs: {x: [[256, -255]], vec: [256, 256]}
    expect: {out: [256]}

  # Invalid arguments
  - name: invalid-vec-length
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, vec: {shape: [2]}}
    expect: {error: invalid_argument}
  - name: invalid-vec-rank
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, vec: {shape: [3, 1]}}
    expect: {error: invalid_argument}
  - name: invalid-x-rank
    dtypes: [float32]
    inputs: {x: {shape: [2, 3, 3]}, vec: {shape: [3]}}
    expect: {error: invalid_argument}

  # Run by `--tag large`
  - name: many-ones                 # a running float32 sum of ones stops at 2^24 = 16777216
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [2, 20000000], fill: 1}, vec: {shape: [20000000], fill: 1}}
  - name: million-tenths            # a running float32 sum gives 100958.34
    tags: [large]
    dtypes: [float32, float64]
    inputs: {x: {shape: [4, 1000000], fill: 0.1}, vec: {shape: [1000000], fill: 1}}
---
# x_grad = outer(out_grad, vec) and vec_grad = transpose(x) @ out_grad.
kernel: mv_grad
cases:
  - name: two-by-three
    inputs:
      x: [[1, 2, 3], [4, 5, 6]]
      vec: [2, -1, 0.5]
      out_grad: [3, -2]
    expect:
      x_grad: [[6, -3, 1.5], [-4, 2, -1]]
      vec_grad: [-5, -4, -3]
  - name: square                    # a missing transpose would fit too
    inputs:
      x: [[1, 2], [3, 4]]
      vec: [5, 7]
      out_grad: [1, 10]
    expect:
      x_grad: [[5, 7], [50, 70]]
      vec_grad: [31, 42]
  - name: vec-grad-alone
    inputs:
      x: [[1], [-2], [3]]
      vec: [4]
      out_grad: [2, 1, 0.5]
    outputs: [vec_grad]
    expect:
      vec_grad: [1.5]

  # Edges
  - name: sum-over-nothing
    inputs: {x: {shape: [0, 3]}, vec: [1, 2, 3], out_grad: {shape: [0]}}
    expect: {x_grad: {shape: [0, 3], data: []}, vec_grad: [0, 0, 0]}
  - name: no-columns
    inputs: {x: {shape: [2, 0]}, vec: {shape: [0]}, out_grad: [1, 2]}
    expect: {x_grad: {shape: [2, 0], data: []}, vec_grad: {shape: [0], data: []}}
  - name: nan-stays-in-its-column
    inputs: {x: [[.nan, .inf, 1], [1, 1, 1]], vec: [1, 2, 3], out_grad: [2, 3]}
    expect: {x_grad: [[2, 4, 6], [3, 6, 9]], vec_grad: [.nan, .inf, 5]}
  - name: zero-times-infinity       # a zero in out_grad does not excuse its row
    inputs: {x: [[.inf, 1], [2, 1]], vec: [1, .inf], out_grad: [0, 3]}
    expect: {x_grad: [[0, .nan], [3, .inf]], vec_grad: [.nan, 3]}
  - name: bfloat16-rounds-once      # 256 + 1 rounds back to 256
    dtypes: [bfloat16]
    inputs: {x: [[16], [1], [1], [1], [1]], vec: [1], out_grad: [16, 1, 1, 1, 1]}
    expect: {vec_grad: [260]}
    tolerance: {rtol: 0, atol: 0}
  - name: float16-products-past-max     # 256 * 256 overflows float16, though the sum does not
    dtypes: [float16]
    inputs: {x: [[256], [-255]], vec: [1], out_grad: [256, 256]}
    expect: {vec_grad: [256]}

  # Invalid arguments
  - name: invalid-vec-length
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, vec: {shape: [2]}, out_grad: {shape: [2]}}
    expect: {error: invalid_argument}
  - name: invalid-x-rank
    dtypes: [float32]
    inputs: {x: {shape: [2, 3, 3]}, vec: {shape: [3]}, out_grad: {shape: [2]}}
    expect: {error: invalid_argument}
  - name: invalid-dout-too-small
    dtypes: [float32]
    inputs: {x: {shape: [4, 3]}, vec: {shape: [3]}, out_grad: {shape: [3]}}
    expect: {error: invalid_argument}
  - name: invalid-dout-rank
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, vec: {shape: [3]}, out_grad: {shape: [2, 1]}}
    expect: {error: invalid_argument}

  # Run by `--tag large`. The first two have more than 2^31 elements in x or x_grad: 8.6 GB of float32.
  - name: past-int32-vec-grad
    tags: [large]
    dtypes: [float32]
    inputs:
      x: {shape: [4097, 524288], draw: exact}
      vec: {shape: [524288], draw: exact}
      out_grad: {shape: [4097], draw: exact}
    outputs: [vec_grad]
  - name: past-int32-x-grad
    tags: [large]
    dtypes: [float32]
    inputs:
      x: {shape: [32771, 65536], draw: exact}
      vec: {shape: [65536], draw: exact}
      out_grad: {shape: [32771], draw: exact}
    outputs: [x_grad]
  - name: many-ones                 # a running float32 sum of ones stops at 2^24 = 16777216
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [20000000, 2], fill: 1}, vec: {shape: [2]}, out_grad: {shape: [20000000], fill: 1}}
    outputs: [vec_grad]
  - name: million-tenths            # a running float32 sum gives 100958.34
    tags: [large]
    dtypes: [float32, float64]
    inputs: {x: {shape: [1000000, 4], fill: 0.1}, vec: {shape: [4]}, out_grad: {shape: [1000000], fill: 1}}
