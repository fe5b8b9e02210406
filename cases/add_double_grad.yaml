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
