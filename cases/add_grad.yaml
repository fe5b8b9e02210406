# dx and dy are dout summed over the axes along which x and y were broadcast. Only the shapes of x and y matter.
kernel: add_grad
cases:
  - name: same-shape
    dtypes: &numbers [float16, bfloat16, float32, float64, int8, uint8, int16, int32, int64, complex64, complex128]
    inputs:
      x: {shape: [2, 2]}
      y: {shape: [2, 2]}
      dout: [[1, 2], [3, 4]]
    expect:
      dx: [[1, 2], [3, 4]]
      dy: [[1, 2], [3, 4]]
  - name: bias
    dtypes: *numbers
    inputs:
      x: {shape: [2, 3]}
      y: {shape: [3]}
      dout: [[1, 2, 3], [10, 20, 30]]
    expect:
      dx: [[1, 2, 3], [10, 20, 30]]
      dy: [11, 22, 33]
  - name: column-and-row
    dtypes: *numbers
    inputs:
      x: {shape: [2, 1]}
      y: {shape: [1, 3]}
      dout: [[1, 2, 3], [10, 20, 30]]
    expect:
      dx: [[6], [60]]
      dy: [[11, 22, 33]]
  - name: axis-places-x             # every extent is 2, so only the values show a wrong axis
    dtypes: *numbers
    inputs:
      x: {shape: [2]}
      y: {shape: [2, 2, 2]}
      dout: [[[1, 2], [3, 4]], [[10, 20], [30, 40]]]
    attrs: {axis: 1}
    outputs: [dx]
    expect:
      dx: [33, 77]

  # Edges
  - name: scalar-operand
    dtypes: *numbers
    inputs: {x: {shape: [3]}, y: 0, dout: [1, 2, 4]}
    expect: {dx: [1, 2, 4], dy: 7}
  - name: sum-over-nothing
    inputs: {x: {shape: [0, 3]}, y: {shape: [3]}, dout: {shape: [0, 3]}}
    expect: {dx: {shape: [0, 3], data: []}, dy: [0, 0, 0]}
  - name: equal-shapes-ignore-axis
    inputs: {x: {shape: [2, 3]}, y: {shape: [2, 3]}, dout: {shape: [2, 3]}}
    attrs: {axis: 5}
  - name: int8-wraps
    dtypes: [int8]
    inputs: {x: {shape: [3, 2]}, y: {shape: [2]}, dout: [[100, -100], [100, -100], [100, -100]]}
    expect: {dy: [44, -44]}
  - name: int64-keeps-every-bit     # 2^53 + 1 is not a float64
    dtypes: [int64]
    inputs: {x: {shape: [2]}, y: {shape: [1]}, dout: [9007199254740992, 1]}
    expect: {dy: [9007199254740993]}
  - name: bool-is-or
    dtypes: [bool]
    inputs: {x: {shape: [2, 3]}, y: {shape: [3]}, dout: [[0, 1, 1], [0, 0, 1]]}
    expect: {dy: [0, 1, 1]}
  - name: bool-256-times-true       # a count kept in one byte would come back to 0
    dtypes: [bool]
    inputs: {x: {shape: [256, 2]}, y: {shape: [2]}, dout: {shape: [256, 2], fill: 1}}
    expect: {dy: [1, 1]}
  - name: nothing-is-conjugated
    dtypes: [complex64, complex128]
    inputs: {x: {shape: [2]}, y: {shape: [1]}, dout: [1+2j, 0.5-5j]}
    expect: {dx: [1+2j, 0.5-5j], dy: [1.5-3j]}
  - name: nan-and-infinity
    dtypes: &real [float16, bfloat16, float32, float64]
    inputs: {x: {shape: [2, 4]}, y: {shape: [4]}, dout: [[.nan, .inf, .inf, 1], [1, 1, -.inf, 2]]}
    expect: {dy: [.nan, .inf, .nan, 3]}
  - name: operands-are-not-read
    dtypes: *real
    inputs: {x: [.nan, .inf], y: [.nan], dout: [1, 2]}
    expect: {dx: [1, 2], dy: [3]}
  - name: float16-rounds-once       # 2048 + 1 rounds back to 2048
    dtypes: [float16]
    inputs: {x: {shape: [5]}, y: {shape: [1]}, dout: [2048, 1, 1, 1, 1]}
    expect: {dy: [2052]}
    tolerance: {rtol: 0, atol: 0}
  - name: half-4096-ones            # a running sum stops at 256 in bfloat16, and at 2048 in float16
    dtypes: [float16, bfloat16]
    inputs: {x: {shape: [4096, 2]}, y: {shape: [2]}, dout: {shape: [4096, 2], fill: 1}}
    expect: {dy: [4096, 4096]}

  # Invalid arguments
  - name: invalid-extents
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, y: {shape: [2]}, dout: {shape: [2, 3]}}
    expect: {error: invalid_argument}
  - name: invalid-axis-overhangs
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, y: {shape: [3]}, dout: {shape: [2, 3]}}
    attrs: {axis: 2}
    expect: {error: invalid_argument}
  - name: invalid-axis-negative
    dtypes: [float32]
    inputs: {x: {shape: [3, 3]}, y: {shape: [3]}, dout: {shape: [3, 3]}}
    attrs: {axis: -2}
    expect: {error: invalid_argument}
  - name: invalid-dout-too-small
    dtypes: [float32]
    inputs: {x: {shape: [4, 3]}, y: {shape: [3]}, dout: {shape: [2, 3]}}
    expect: {error: invalid_argument}
  - name: invalid-dout-transposed
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, y: {shape: [3]}, dout: {shape: [3, 2]}}
    expect: {error: invalid_argument}

  # Run by `--tag large`. The first three have more than 2^31 elements in dout: 8.6 GB of float32.
  - name: past-int32-first-axis
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [4097, 524288]}, y: {shape: [524288]}, dout: {shape: [4097, 524288], draw: exact}}
    outputs: [dy]
  - name: past-int32-last-axis
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [524417, 4096]}, y: {shape: [524417, 1]}, dout: {shape: [524417, 4096], draw: exact}}
    outputs: [dy]
  - name: past-int32-both-outputs
    tags: [large]
    dtypes: [int8]
    inputs: {x: {shape: [4097, 524288]}, y: {shape: [524288]}, dout: {shape: [4097, 524288], draw: exact}}
  - name: many-ones-first-axis      # a running float32 sum of ones stops at 2^24 = 16777216
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [20000000, 2]}, y: {shape: [2]}, dout: {shape: [20000000, 2], fill: 1}}
    outputs: [dy]
  - name: many-ones-last-axis
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [2, 20000000]}, y: {shape: [2, 1]}, dout: {shape: [2, 20000000], fill: 1}}
    outputs: [dy]
  - name: million-tenths-first-axis     # a running float32 sum gives 100958.34
    tags: [large]
    dtypes: [float32, float64]
    inputs: {x: {shape: [1000000, 4]}, y: {shape: [4]}, dout: {shape: [1000000, 4], fill: 0.1}}
  - name: million-tenths-last-axis
    tags: [large]
    dtypes: [float32, float64]
    inputs: {x: {shape: [4, 1000000]}, y: {shape: [4, 1]}, dout: {shape: [4, 1000000], fill: 0.1}}

  # Both sides of each size at which `cpu` changes its method (docs/cpu-kernels.md)
  - name: threshold-fuse-under
    dtypes: [float32]
    inputs: {x: {shape: [7, 1]}, y: {shape: [1, 19]}, dout: {shape: [7, 19]}}
  - name: threshold-fuse-over
    dtypes: [float32]
    inputs: {x: {shape: [8, 1]}, y: {shape: [1, 19]}, dout: {shape: [8, 19]}}
  - name: threshold-fold-width-under
    dtypes: [float32]
    inputs: {x: {shape: [131, 128]}, y: {shape: [128]}, dout: {shape: [131, 128]}}
    outputs: [dy]
  - name: threshold-fold-width-over
    dtypes: [float32]
    inputs: {x: {shape: [131, 129]}, y: {shape: [129]}, dout: {shape: [131, 129]}}
    outputs: [dy]
  - name: threshold-fold-rows-under
    dtypes: [float32]
    inputs: {x: {shape: [1407, 3]}, y: {shape: [3]}, dout: {shape: [1407, 3]}}
    outputs: [dy]
  - name: threshold-fold-rows-over
    dtypes: [float32]
    inputs: {x: {shape: [1409, 3]}, y: {shape: [3]}, dout: {shape: [1409, 3]}}
    outputs: [dy]
  - name: threshold-sum-rows-under
    dtypes: [float32]
    inputs: {x: {shape: [512, 131]}, y: {shape: [131]}, dout: {shape: [512, 131]}}
    outputs: [dy]
  - name: threshold-sum-rows-over
    dtypes: [float32]
    inputs: {x: {shape: [513, 131]}, y: {shape: [131]}, dout: {shape: [513, 131]}}
    outputs: [dy]
  - name: threshold-row-sum-under
    dtypes: [float32]
    inputs: {x: {shape: [5, 4096]}, y: {shape: [5, 1]}, dout: {shape: [5, 4096]}}
    outputs: [dy]
  - name: threshold-row-sum-over
    dtypes: [float32]
    inputs: {x: {shape: [5, 4097]}, y: {shape: [5, 1]}, dout: {shape: [5, 4097]}}
    outputs: [dy]
  - name: threshold-column-sum-under
    dtypes: [float32]
    inputs: {x: {shape: [3, 32768]}, y: {shape: [32768]}, dout: {shape: [3, 32768]}}
    outputs: [dy]
  - name: threshold-column-sum-over
    dtypes: [float32]
    inputs: {x: {shape: [3, 32769]}, y: {shape: [32769]}, dout: {shape: [3, 32769]}}
    outputs: [dy]
  - name: threshold-short-rows-under
    dtypes: [float32]
    inputs: {x: {shape: [8191, 3]}, y: {shape: [8191, 1]}, dout: {shape: [8191, 3]}}
    outputs: [dy]
  - name: threshold-short-rows-over
    dtypes: [float32]
    inputs: {x: {shape: [8193, 3]}, y: {shape: [8193, 1]}, dout: {shape: [8193, 3]}}
    outputs: [dy]
  - name: threshold-short-width-under
    dtypes: [float32]
    inputs: {x: {shape: [8193, 64]}, y: {shape: [8193, 1]}, dout: {shape: [8193, 64]}}
    outputs: [dy]
  - name: threshold-short-width-over
    dtypes: [float32]
    inputs: {x: {shape: [8193, 65]}, y: {shape: [8193, 1]}, dout: {shape: [8193, 65]}}
    outputs: [dy]
  - name: threshold-threads-under
    dtypes: [float32]
    inputs: {x: {shape: [511, 256]}, y: {shape: [256]}, dout: {shape: [511, 256]}}
  - name: threshold-threads-over
    dtypes: [float32]
    inputs: {x: {shape: [513, 256]}, y: {shape: [256]}, dout: {shape: [513, 256]}}
  - name: threshold-least-rows-under
    dtypes: [float32]
    inputs: {x: {shape: [31, 8461]}, y: {shape: [8461]}, dout: {shape: [31, 8461]}}
    outputs: [dy]
  - name: threshold-least-rows-over
    dtypes: [float32]
    inputs: {x: {shape: [33, 8461]}, y: {shape: [8461]}, dout: {shape: [33, 8461]}}
    outputs: [dy]
  - name: threshold-tasks-under
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [4080, 257]}, y: {shape: [257]}, dout: {shape: [4080, 257]}}
    outputs: [dy]
  - name: threshold-tasks-over
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [4081, 257]}, y: {shape: [257]}, dout: {shape: [4081, 257]}}
    outputs: [dy]
