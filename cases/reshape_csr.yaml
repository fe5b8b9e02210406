# Every stored entry keeps its row-major position. In `shape`, one -1 is inferred and a 0 copies x's extent.
kernel: reshape_csr
cases:
  - name: two-rows-to-three         # positions 1, 2 and 5
    dtypes: &numbers [float16, bfloat16, float32, float64, int8, uint8, int16, int32, int64]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 2, 3], cols: [1, 2, 2], values: [5, 6, 7]}
    attrs: {shape: [3, 2]}
    expect:
      out: {layout: csr, shape: [3, 2], crows: [0, 1, 2, 3], cols: [1, 0, 1], values: [5, 6, 7]}
  - name: into-batches              # positions 0, 3 and 5
    dtypes: *numbers
    inputs:
      x: {layout: csr, shape: [2, 4], crows: [0, 2, 3], cols: [0, 3, 1], values: [1, 2, 3]}
    attrs: {shape: [2, 2, 2]}
    expect:
      out: {layout: csr, shape: [2, 2, 2], crows: [0, 1, 2, 0, 1, 1], cols: [0, 1, 1], values: [1, 2, 3]}
  - name: minus-one                 # positions 3 and 11
    dtypes: *numbers
    inputs:
      x: {layout: csr, shape: [2, 2, 3], crows: [0, 0, 1, 0, 0, 1], cols: [0, 2], values: [8, 9]}
    attrs: {shape: [-1, 4]}
    expect:
      out: {layout: csr, shape: [3, 4], crows: [0, 1, 1, 2], cols: [3, 3], values: [8, 9]}
  - name: zero-copies-extent
    inputs:
      x: {layout: csr, shape: [2, 6], crows: [0, 1, 2], cols: [4, 0], values: [1, 1]}
    attrs: {shape: [0, -1, 3]}
    expect:
      out: {layout: csr, shape: [2, 2, 3], crows: [0, 0, 1, 0, 1, 1], cols: [1, 0], values: [1, 1]}

  # Edges
  - name: repeats-and-zeros-survive
    dtypes: *numbers
    inputs:
      x: {layout: csr, shape: [1, 4], crows: [0, 3], cols: [1, 2, 2], values: [0, 3, 4]}
    attrs: {shape: [2, 2]}
    expect:
      out: {layout: csr, shape: [2, 2], crows: [0, 1, 3], cols: [1, 0, 0], values: [0, 3, 4]}
  - name: unsorted-entries
    dtypes: *numbers
    inputs:
      x: {layout: csr, shape: [1, 6], crows: [0, 3], cols: [5, 0, 3], values: [1, 2, 3]}
    attrs: {shape: [3, 2]}
    expect:
      out: {layout: csr, shape: [3, 2], crows: [0, 1, 2, 3], cols: [0, 1, 1], values: [2, 3, 1]}
  - name: last-batch-empty
    inputs:
      x: {layout: csr, shape: [2, 4], crows: [0, 1, 1], cols: [3], values: [1]}
    attrs: {shape: [2, 1, 4]}
    expect:
      out: {layout: csr, shape: [2, 1, 4], crows: [0, 1, 0, 0], cols: [3], values: [1]}
  - name: no-entries
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 0, 0], cols: [], values: []}
    attrs: {shape: [3, 2]}
    expect:
      out: {layout: csr, shape: [3, 2], crows: [0, 0, 0, 0], cols: [], values: []}
  - name: no-cells                  # here a 0 means 0
    inputs:
      x: {layout: csr, shape: [0, 3], crows: [0], cols: [], values: []}
    attrs: {shape: [3, 0]}
    expect:
      out: {layout: csr, shape: [3, 0], crows: [0, 0, 0, 0], cols: [], values: []}
  - name: nan-and-infinity
    dtypes: [float16, bfloat16, float32, float64]
    inputs:
      x: {layout: csr, shape: [1, 4], crows: [0, 2], cols: [0, 3], values: [.nan, -.inf]}
    attrs: {shape: [2, 2]}
    expect:
      out: {layout: csr, shape: [2, 2], crows: [0, 1, 2], cols: [0, 1], values: [.nan, -.inf]}
  - name: position-past-int32       # each index fits int32, though the position does not
    inputs:
      x: {layout: csr, shape: [4, 1000000000], crows: [0, 0, 0, 0, 1], cols: [999999999], values: [1], index_dtype: int32}
    attrs: {shape: [2, -1]}
    expect:
      out: {layout: csr, shape: [2, 2000000000], crows: [0, 0, 1], cols: [1999999999], values: [1], index_dtype: int32}

  # Invalid arguments
  - name: invalid-cell-count
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
    attrs: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-minus-one-remainder
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
    attrs: {shape: [4, -1]}
    expect: {error: invalid_argument}
  - name: invalid-two-minus-ones
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
    attrs: {shape: [-1, -1]}
    expect: {error: invalid_argument}
  - name: invalid-negative-extents
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
    attrs: {shape: [-2, -3]}
    expect: {error: invalid_argument}
  - name: invalid-zero-past-rank
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
    attrs: {shape: [2, 3, 0]}
    expect: {error: invalid_argument}
  - name: invalid-minus-one-beside-zero
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [0, 3], crows: [0], cols: [], values: []}
    attrs: {shape: [0, -1]}
    expect: {error: invalid_argument}
  - name: invalid-extent-past-int32
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [4, 1000000000], crows: [0, 1, 1, 1, 1], cols: [7], values: [1], index_dtype: int32}
    attrs: {shape: [1, 4000000000]}
    expect: {error: invalid_argument}
  - name: invalid-result-rank-1
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
    attrs: {shape: [6]}
    expect: {error: invalid_argument}
  - name: invalid-result-rank-4
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
    attrs: {shape: [1, 1, 2, 3]}
    expect: {error: invalid_argument}
  - name: invalid-column-past-extent
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, 3], values: [1, 2]}
    attrs: {shape: [3, 2]}
    expect: {error: invalid_argument}
  - name: invalid-crows-decrease
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 3, 2], cols: [0, 2], values: [1, 2]}
    attrs: {shape: [3, 2]}
    expect: {error: invalid_argument}
  - name: invalid-crows-end
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 3], cols: [0, 2], values: [1, 2]}
    attrs: {shape: [3, 2]}
    expect: {error: invalid_argument}
