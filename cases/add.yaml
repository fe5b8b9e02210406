# out = x + y. With axis -1 they broadcast as in NumPy; otherwise the operand of lower rank starts at `axis`.
kernel: add
cases:
  - name: same-shape
    dtypes: &numbers [float16, bfloat16, float32, float64, int8, uint8, int16, int32, int64, complex64, complex128]
    inputs:
      x: [[1, 2, 3], [4, 5, 6]]
      y: [[10, 30, 50], [20, 40, 60]]
    expect:
      out: [[11, 32, 53], [24, 45, 66]]
  - name: bias
    dtypes: *numbers
    inputs:
      x: [[1, 2, 3], [4, 5, 6]]
      y: [10, 20, 30]
    expect:
      out: [[11, 22, 33], [14, 25, 36]]
  - name: column-and-row
    dtypes: *numbers
    inputs:
      x: [[10], [20]]
      y: [[1, 2, 3]]
    expect:
      out: [[11, 12, 13], [21, 22, 23]]
  - name: axis-0-square             # NumPy's rule would fit too, and give another answer
    dtypes: *numbers
    inputs:
      x: [[1, 2], [3, 4]]
      y: [10, 20]
    attrs: {axis: 0}
    expect:
      out: [[11, 12], [23, 24]]
  - name: axis-places-x
    dtypes: *numbers
    inputs:
      x: [10, 20]
      y: [[[1, 2], [3, 4]]]
    attrs: {axis: 1}
    expect:
      out: [[[11, 12], [23, 24]]]

  # Edges
  - name: equal-shapes-ignore-axis
    inputs: {x: {shape: [2, 3]}, y: {shape: [2, 3]}}
    attrs: {axis: 5}
  - name: two-scalars
    dtypes: *numbers
    inputs: {x: 3, y: 4}
    expect: {out: 7}
  - name: one-against-none          # an extent of 1 broadcasts to 0
    inputs: {x: {shape: [0, 3]}, y: {shape: [1, 3]}}
    expect: {out: {shape: [0, 3], data: []}}
  - name: int8-wraps
    dtypes: [int8]
    inputs: {x: [127, -128, 100], y: [1, -1, 100]}
    expect: {out: [-128, 127, -56]}
  - name: uint8-wraps
    dtypes: [uint8]
    inputs: {x: [255, 200], y: [1, 100]}
    expect: {out: [0, 44]}
  - name: int64-keeps-every-bit     # 2^53 + 1 is not a float64
    dtypes: [int64]
    inputs: {x: [9007199254740992, 9223372036854775807], y: [1, 1]}
    expect: {out: [9007199254740993, -9223372036854775808]}
  - name: bool-is-or
    dtypes: [bool]
    inputs: {x: [0, 0, 1, 1], y: [0, 1, 0, 1]}
    expect: {out: [0, 1, 1, 1]}
  - name: complex-parts
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, 0.5-1j], y: 2-4j}
    expect: {out: [3-2j, 2.5-5j]}
  - name: nan-and-infinity
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [.nan, .inf, .inf, -.inf, 1], y: [1, 1, -.inf, -.inf, 2]}
    expect: {out: [.nan, .inf, .nan, -.inf, 3]}
  - name: bfloat16-rounds-to-nearest    # neighbours are 2 apart here; truncation would give 256 twice
    dtypes: [bfloat16]
    inputs: {x: [256, 256], y: [1.5, 0.5]}
    expect: {out: [258, 256]}
    tolerance: {rtol: 0, atol: 0}

  # Invalid arguments
  - name: invalid-extents
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, y: {shape: [2]}}
    expect: {error: invalid_argument}
  - name: invalid-empty-against-two
    dtypes: [float32]
    inputs: {x: {shape: [0, 3]}, y: {shape: [2, 3]}}
    expect: {error: invalid_argument}
  - name: invalid-extents-at-axis
    dtypes: [float32]
    inputs: {x: {shape: [2, 3]}, y: {shape: [3]}}
    attrs: {axis: 0}
    expect: {error: invalid_argument}
  - name: invalid-axis-overhangs
    dtypes: [float32]
    inputs: {x: {shape: [2, 3, 4]}, y: {shape: [4, 1]}}
    attrs: {axis: 2}
    expect: {error: invalid_argument}
  - name: invalid-axis-negative
    dtypes: [float32]
    inputs: {x: {shape: [3, 3]}, y: {shape: [3]}}
    attrs: {axis: -2}
    expect: {error: invalid_argument}
  - name: invalid-rank-10
    dtypes: [float32]
    inputs: {x: {shape: [1, 1, 1, 1, 1, 1, 1, 1, 2, 3]}, y: {shape: [3]}}
    expect: {error: invalid_argument}

  # Both sides of each size at which `cpu` changes its method (docs/cpu-kernels.md)
  - name: threshold-stretch-under
    dtypes: [float32]
    inputs: {x: {shape: [508, 257]}, y: {shape: [257]}}
  - name: threshold-stretch-over
    dtypes: [float32]
    inputs: {x: {shape: [513, 257]}, y: {shape: [257]}}
  - name: threshold-stretch-row-under
    dtypes: [float32]
    inputs: {x: {shape: [1, 131072]}, y: {shape: [131072]}}
  - name: threshold-stretch-row-over
    dtypes: [float32]
    inputs: {x: {shape: [1, 131075]}, y: {shape: [131075]}}
  - name: threshold-threads-under
    dtypes: [float32]
    inputs: {x: {shape: [1019, 257]}, y: {shape: [257]}}
  - name: threshold-threads-over
    dtypes: [float32]
    inputs: {x: {shape: [1021, 257]}, y: {shape: [257]}}
  - name: threshold-fresh-under
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [2047, 1]}, y: {shape: [4097]}}
  - name: threshold-fresh-over
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [2049, 1]}, y: {shape: [4097]}}
