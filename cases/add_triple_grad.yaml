# add_grad of (ddx, ddy, d_ddout): d_ddout summed back to the shapes of ddx and ddy, whose values do not matter.
kernel: add_triple_grad
cases:
  - name: same-shape
    inputs:
      ddx: {shape: [3]}
      ddy: {shape: [3]}
      d_ddout: [4, -5, 6]
    expect:
      d_ddx: [4, -5, 6]
      d_ddy: [4, -5, 6]
  - name: bias
    inputs:
      ddx: {shape: [3, 2]}
      ddy: {shape: [2]}
      d_ddout: [[1, 10], [2, -20], [4, 40]]
    expect:
      d_ddx: [[1, 10], [2, -20], [4, 40]]
      d_ddy: [7, 30]
  - name: row-and-column
    inputs:
      ddx: {shape: [2]}
      ddy: {shape: [3, 1]}
      d_ddout: [[1, 10], [2, -20], [4, 40]]
    expect:
      d_ddx: [7, 30]
      d_ddy: [[11], [-18], [44]]
  - name: axis-0-square             # NumPy's rule would fit too, and give [11, 22]
    inputs:
      ddx: {shape: [2, 2]}
      ddy: {shape: [2]}
      d_ddout: [[1, 2], [10, 20]]
    attrs: {axis: 0}
    outputs: [d_ddy]
    expect:
      d_ddy: [3, 30]

  # Edges
  - name: two-scalars
    inputs: {ddx: 0, ddy: 0, d_ddout: 5}
    expect: {d_ddx: 5, d_ddy: 5}
  - name: sum-over-nothing
    inputs: {ddx: {shape: [2, 1]}, ddy: {shape: [2, 0]}, d_ddout: {shape: [2, 0]}}
    expect: {d_ddx: [[0], [0]], d_ddy: {shape: [2, 0], data: []}}
  - name: int32-wraps
    dtypes: [int32]
    inputs: {ddx: {shape: [2]}, ddy: {shape: [1]}, d_ddout: [2147483647, 2]}
    expect: {d_ddy: [-2147483647]}
  - name: nothing-is-conjugated
    dtypes: [complex64, complex128]
    inputs: {ddx: {shape: [1]}, ddy: {shape: [2]}, d_ddout: [2+1j, -1+0.5j]}
    expect: {d_ddx: [1+1.5j], d_ddy: [2+1j, -1+0.5j]}
  - name: nan-and-infinity
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {ddx: {shape: [3, 1]}, ddy: {shape: [2]}, d_ddout: [[.inf, -.inf], [1, -.inf], [2, 3]]}
    expect: {d_ddx: [[.nan], [-.inf], [5]], d_ddy: [.inf, -.inf]}
  - name: bfloat16-rounds-once      # 256 + 1 rounds back to 256
    dtypes: [bfloat16]
    inputs: {ddx: {shape: [5]}, ddy: {shape: [1]}, d_ddout: [256, 1, 1, 1, 1]}
    expect: {d_ddy: [260]}
    tolerance: {rtol: 0, atol: 0}

  # Invalid arguments
  - name: invalid-extents
    dtypes: [float32]
    inputs: {ddx: {shape: [2, 3]}, ddy: {shape: [2]}, d_ddout: {shape: [2, 3]}}
    expect: {error: invalid_argument}
  - name: invalid-axis-overhangs
    dtypes: [float32]
    inputs: {ddx: {shape: [2, 3]}, ddy: {shape: [3]}, d_ddout: {shape: [2, 3]}}
    attrs: {axis: 2}
    expect: {error: invalid_argument}
  - name: invalid-dout-too-small
    dtypes: [float32]
    inputs: {ddx: {shape: [4, 3]}, ddy: {shape: [3]}, d_ddout: {shape: [2, 3]}}
    expect: {error: invalid_argument}

  # Run by `--tag large`
  - name: many-ones-first-axis      # a running float32 sum of ones stops at 2^24 = 16777216
    tags: [large]
    dtypes: [float32]
    inputs: {ddx: {shape: [20000000, 2]}, ddy: {shape: [2]}, d_ddout: {shape: [20000000, 2], fill: 1}}
    outputs: [d_ddy]
  - name: many-ones-last-axis
    tags: [large]
    dtypes: [float32]
    inputs: {ddx: {shape: [2, 1]}, ddy: {shape: [2, 20000000]}, d_ddout: {shape: [2, 20000000], fill: 1}}
    outputs: [d_ddx]
  - name: million-tenths-first-axis     # a running float32 sum gives 100958.34
    tags: [large]
    dtypes: [float32, float64]
    inputs: {ddx: {shape: [1000000, 4]}, ddy: {shape: [4]}, d_ddout: {shape: [1000000, 4], fill: 0.1}}
  - name: million-tenths-last-axis
    tags: [large]
    dtypes: [float32, float64]
    inputs: {ddx: {shape: [4, 1]}, ddy: {shape: [4, 1000000]}, d_ddout: {shape: [4, 1000000], fill: 0.1}}
