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

  # Both sides of each size at which `cpu` changes its method (docs/cpu-kernels.md)
  - name: threshold-row-sum-under
    dtypes: [float32]
    inputs: {x: {shape: [5, 4096]}, vec: {shape: [4096]}}
  - name: threshold-row-sum-over
    dtypes: [float32]
    inputs: {x: {shape: [5, 4097]}, vec: {shape: [4097]}}
