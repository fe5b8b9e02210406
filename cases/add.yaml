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

  # Run by `--tag large`. A half gradient is added to its float32 master, which only a device's kernel must take.
  - name: master-gradient-bfloat16
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [768, 3072]}, y: {shape: [768, 3072]}}
    input_dtypes: {y: bfloat16}
  - name: master-gradient-float16
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [50257]}, y: {shape: [50257]}}
    input_dtypes: {y: float16}
---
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
---
# ddout = ddx + ddy in dout's shape, where an absent operand counts as zero. Only the shapes of y and dout matter.
kernel: add_double_grad
cases:
  - name: both-present
    inputs:
      y: {shape: [3]}
      dout: {shape: [2, 3]}
      ddx: [[1, 2, 3], [4, 5, 6]]
      ddy: [10, 20, 30]
    expect:
      ddout: [[11, 22, 33], [14, 25, 36]]
  - name: column-and-row
    inputs:
      y: {shape: [1, 3]}
      dout: {shape: [2, 3]}
      ddx: [[10], [20]]
      ddy: [[1, 2, 3]]
    expect:
      ddout: [[11, 12, 13], [21, 22, 23]]
  - name: only-ddx
    inputs:
      y: {shape: [2]}
      dout: {shape: [2, 2]}
      ddx: [[1, 2], [3, 4]]
      ddy: null
    expect:
      ddout: [[1, 2], [3, 4]]
  - name: only-ddy                  # still broadcast to dout's shape
    inputs:
      y: {shape: [2]}
      dout: {shape: [2, 2]}
      ddx: null
      ddy: [5, 7]
    expect:
      ddout: [[5, 7], [5, 7]]
  - name: neither
    inputs:
      y: {shape: [2]}
      dout: [[1, 2], [3, 4]]
      ddx: null
      ddy: null
    expect:
      ddout: [[0, 0], [0, 0]]

  # Edges
  - name: axis-places-lone-ddy
    inputs: {y: {shape: [2]}, dout: {shape: [2, 2]}, ddy: [5, 7]}
    attrs: {axis: 0}
    expect: {ddout: [[5, 5], [7, 7]]}
  - name: axis-places-lone-ddx
    inputs: {y: {shape: [2, 2]}, dout: {shape: [2, 2]}, ddx: [5, 7]}
    attrs: {axis: 0}
    expect: {ddout: [[5, 5], [7, 7]]}
  - name: axis-leaves-full-rank     # axis 1 was for y; ddx already has dout's rank
    inputs: {y: {shape: [2]}, dout: {shape: [2, 2, 1]}, ddx: [[[1], [2]], [[3], [4]]]}
    attrs: {axis: 1}
    expect: {ddout: [[[1], [2]], [[3], [4]]]}
  - name: two-scalars
    inputs: {y: 0, dout: 0, ddx: 3, ddy: -4}
    expect: {ddout: -1}
  - name: no-rows
    inputs: {y: {shape: [3]}, dout: {shape: [0, 3]}, ddx: {shape: [0, 3]}, ddy: [1, 2, 3]}
    expect: {ddout: {shape: [0, 3], data: []}}
  - name: int16-wraps
    dtypes: [int16]
    inputs: {y: {shape: [2]}, dout: {shape: [2]}, ddx: [32767, -32768], ddy: [1, -2]}
    expect: {ddout: [-32768, 32766]}
  - name: nothing-is-conjugated
    dtypes: [complex64, complex128]
    inputs: {y: {shape: [1]}, dout: {shape: [2]}, ddx: [1+2j, 0.5-1j], ddy: [2-4j]}
    expect: {ddout: [3-2j, 2.5-5j]}
  - name: nan-and-infinity
    dtypes: &real [float16, bfloat16, float32, float64]
    inputs: {y: {shape: [4]}, dout: {shape: [4]}, ddx: [.nan, .inf, .inf, 1], ddy: [1, 1, -.inf, 2]}
    expect: {ddout: [.nan, .inf, .nan, 3]}
  - name: absent-is-not-zero-times-y
    dtypes: *real
    inputs: {y: [.nan, .inf], dout: [.inf, .nan], ddx: [1, 2]}
    expect: {ddout: [1, 2]}

  # Invalid arguments
  - name: invalid-extents
    dtypes: [float32]
    inputs: {y: {shape: [2]}, dout: {shape: [2, 3]}, ddx: {shape: [2, 3]}, ddy: {shape: [2]}}
    expect: {error: invalid_argument}
  - name: invalid-axis-overhangs
    dtypes: [float32]
    inputs: {y: {shape: [3]}, dout: {shape: [2, 3]}, ddy: {shape: [3]}}
    attrs: {axis: 2}
    expect: {error: invalid_argument}
  - name: invalid-dout-too-small
    dtypes: [float32]
    inputs: {y: {shape: [3]}, dout: {shape: [2, 3]}, ddx: {shape: [4, 3]}, ddy: {shape: [3]}}
    expect: {error: invalid_argument}
---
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
