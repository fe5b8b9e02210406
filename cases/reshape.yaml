# Every stored entry keeps its row-major position. In `shape`, one -1 is inferred and a 0 copies x's extent.
kernel: reshape_coo
cases:
  - name: two-rows-to-three         # positions 1, 2 and 5
    dtypes: &numbers [float16, bfloat16, float32, float64, int8, uint8, int16, int32, int64]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [1, 2, 2]], values: [5, 6, 7]}
    attrs: {shape: [3, 2]}
    expect:
      out: {layout: coo, shape: [3, 2], indices: [[0, 1, 2], [1, 0, 1]], values: [5, 6, 7]}
  - name: into-batches              # positions 0, 3 and 5
    dtypes: *numbers
    inputs:
      x: {layout: coo, shape: [2, 4], indices: [[0, 0, 1], [0, 3, 1]], values: [1, 2, 3]}
    attrs: {shape: [2, 2, 2]}
    expect:
      out: {layout: coo, shape: [2, 2, 2], indices: [[0, 0, 1], [0, 1, 0], [0, 1, 1]], values: [1, 2, 3]}
  - name: minus-one                 # positions 3 and 11
    dtypes: *numbers
    inputs:
      x: {layout: coo, shape: [2, 2, 3], indices: [[0, 1], [1, 1], [0, 2]], values: [8, 9]}
    attrs: {shape: [-1, 4]}
    expect:
      out: {layout: coo, shape: [3, 4], indices: [[0, 2], [3, 3]], values: [8, 9]}
  - name: zero-copies-extent
    inputs:
      x: {layout: coo, shape: [2, 6], indices: [[0, 1], [4, 0]], values: [1, 1]}
    attrs: {shape: [0, -1, 3]}
    expect:
      out: {layout: coo, shape: [2, 2, 3], indices: [[0, 1], [1, 0], [1, 0]], values: [1, 1]}

  # Edges
  - name: repeats-and-zeros-survive
    dtypes: *numbers
    inputs:
      x: {layout: coo, shape: [1, 4], indices: [[0, 0, 0], [1, 2, 2]], values: [0, 3, 4]}
    attrs: {shape: [2, 2]}
    expect:
      out: {layout: coo, shape: [2, 2], indices: [[0, 1, 1], [1, 0, 0]], values: [0, 3, 4]}
  - name: unsorted-entries
    dtypes: *numbers
    inputs:
      x: {layout: coo, shape: [1, 6], indices: [[0, 0, 0], [5, 0, 3]], values: [1, 2, 3]}
    attrs: {shape: [3, 2]}
    expect:
      out: {layout: coo, shape: [3, 2], indices: [[0, 1, 2], [0, 1, 1]], values: [2, 3, 1]}
  - name: last-batch-empty
    inputs:
      x: {layout: coo, shape: [2, 4], indices: [[0], [3]], values: [1]}
    attrs: {shape: [2, 1, 4]}
    expect:
      out: {layout: coo, shape: [2, 1, 4], indices: [[0], [0], [3]], values: [1]}
  - name: no-entries
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[], []], values: []}
    attrs: {shape: [3, 2]}
    expect:
      out: {layout: coo, shape: [3, 2], indices: [[], []], values: []}
  - name: no-cells                  # here a 0 means 0
    inputs:
      x: {layout: coo, shape: [0, 3], indices: [[], []], values: []}
    attrs: {shape: [3, 0]}
    expect:
      out: {layout: coo, shape: [3, 0], indices: [[], []], values: []}
  - name: nan-and-infinity
    dtypes: [float16, bfloat16, float32, float64]
    inputs:
      x: {layout: coo, shape: [1, 4], indices: [[0, 0], [0, 3]], values: [.nan, -.inf]}
    attrs: {shape: [2, 2]}
    expect:
      out: {layout: coo, shape: [2, 2], indices: [[0, 1], [0, 1]], values: [.nan, -.inf]}
  - name: position-past-int32       # each index fits int32, though the position does not
    inputs:
      x: {layout: coo, shape: [4, 1000000000], indices: [[3], [999999999]], values: [1], index_dtype: int32}
    attrs: {shape: [2, -1]}
    expect:
      out: {layout: coo, shape: [2, 2000000000], indices: [[1], [1999999999]], values: [1], index_dtype: int32}
  - name: dense-dims-stay
    dtypes: *numbers
    inputs:
      x: {layout: coo, shape: [2, 3, 2], indices: [[0, 1], [2, 1]], values: [[1, 2], [3, 4]]}
    attrs: {shape: [6, 2]}
    expect:
      out: {layout: coo, shape: [6, 2], indices: [[2, 4]], values: [[1, 2], [3, 4]]}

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
      x: {layout: coo, shape: [0, 3], indices: [[], []], values: []}
    attrs: {shape: [0, -1]}
    expect: {error: invalid_argument}
  - name: invalid-extent-past-int32
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [4, 1000000000], indices: [[0], [7]], values: [1], index_dtype: int32}
    attrs: {shape: [1, 4000000000]}
    expect: {error: invalid_argument}
  - name: invalid-dense-dim-changes
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3, 2], indices: [[0], [2]], values: [[1, 2]]}
    attrs: {shape: [4, 3]}
    expect: {error: invalid_argument}
  - name: invalid-index-past-extent
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 3]], values: [1, 2]}
    attrs: {shape: [3, 2]}
    expect: {error: invalid_argument}
  - name: invalid-index-negative
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, -1], [0, 2]], values: [1, 2]}
    attrs: {shape: [3, 2]}
    expect: {error: invalid_argument}
  - name: invalid-values-count
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 2]], values: [1, 2, 3]}
    attrs: {shape: [3, 2]}
    expect: {error: invalid_argument}
---
# dx is dout reshaped to x's shape, so it has dout's entries. Only the shape of x matters.
kernel: reshape_coo_grad
cases:
  - name: three-rows-to-two         # positions 0, 3 and 4
    dtypes: &numbers [float16, bfloat16, float32, float64, int8, uint8, int16, int32, int64]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 1, 1], [0, 0, 1]], values: [1, 2, 3]}
      dout: {layout: coo, shape: [3, 2], indices: [[0, 1, 2], [0, 1, 0]], values: [4, 5, 6]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 1, 1], [0, 0, 1]], values: [4, 5, 6]}
  - name: out-of-batches            # positions 2, 4 and 7
    dtypes: *numbers
    inputs:
      x: {shape: [2, 4], nnz: 1}
      dout: {layout: coo, shape: [2, 2, 2], indices: [[0, 1, 1], [1, 0, 1], [0, 0, 1]], values: [7, 8, 9]}
    expect:
      dx: {layout: coo, shape: [2, 4], indices: [[0, 1, 1], [2, 0, 3]], values: [7, 8, 9]}
  - name: entries-are-douts         # x stores another cell
    inputs:
      x: {layout: coo, shape: [2, 2], indices: [[1], [1]], values: [1]}
      dout: {layout: coo, shape: [1, 4], indices: [[0, 0], [1, 2]], values: [1, 1]}
    expect:
      dx: {layout: coo, shape: [2, 2], indices: [[0, 1], [1, 0]], values: [1, 1]}

  # Edges
  - name: repeats-and-zeros-survive
    dtypes: *numbers
    inputs:
      x: {shape: [1, 4], nnz: 1}
      dout: {layout: coo, shape: [2, 2], indices: [[0, 0, 1], [0, 0, 1]], values: [5, 6, 0]}
    expect:
      dx: {layout: coo, shape: [1, 4], indices: [[0, 0, 0], [0, 0, 3]], values: [5, 6, 0]}
  - name: unsorted-entries
    dtypes: *numbers
    inputs:
      x: {shape: [3, 2], nnz: 1}
      dout: {layout: coo, shape: [1, 6], indices: [[0, 0, 0], [4, 1, 2]], values: [1, 2, 3]}
    expect:
      dx: {layout: coo, shape: [3, 2], indices: [[0, 1, 2], [1, 0, 0]], values: [2, 3, 1]}
  - name: outer-batches-empty
    inputs:
      x: {shape: [3, 1, 2], nnz: 1}
      dout: {layout: coo, shape: [2, 3], indices: [[1], [0]], values: [1]}
    expect:
      dx: {layout: coo, shape: [3, 1, 2], indices: [[1], [0], [1]], values: [1]}
  - name: no-entries
    inputs:
      x: {shape: [2, 3], nnz: 1}
      dout: {layout: coo, shape: [3, 2], indices: [[], []], values: []}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[], []], values: []}
  - name: no-cells                  # the 0 in x's shape is an extent, not one to copy
    inputs:
      x: {layout: coo, shape: [0, 5], indices: [[], []], values: []}
      dout: {layout: coo, shape: [3, 0], indices: [[], []], values: []}
    expect:
      dx: {layout: coo, shape: [0, 5], indices: [[], []], values: []}
  - name: nan-and-infinity
    dtypes: [float16, bfloat16, float32, float64]
    inputs:
      x: {shape: [1, 4], nnz: 1}
      dout: {layout: coo, shape: [2, 2], indices: [[0, 1], [1, 0]], values: [.inf, .nan]}
    expect:
      dx: {layout: coo, shape: [1, 4], indices: [[0, 0], [1, 2]], values: [.inf, .nan]}
  - name: position-past-int32       # each index fits int32, though the position does not
    inputs:
      x: {shape: [4, 1000000000], nnz: 1, index_dtype: int32}
      dout: {layout: coo, shape: [2, 2000000000], indices: [[1], [1999999999]], values: [1], index_dtype: int32}
    expect:
      dx: {layout: coo, shape: [4, 1000000000], indices: [[3], [999999999]], values: [1], index_dtype: int32}
  - name: dense-dims-stay
    dtypes: *numbers
    inputs:
      x: {shape: [2, 2, 2], nnz: 2, dense_dims: 1}
      dout: {layout: coo, shape: [4, 2], indices: [[1, 2]], values: [[1, 2], [3, 4]]}
    expect:
      dx: {layout: coo, shape: [2, 2, 2], indices: [[0, 1], [1, 0]], values: [[1, 2], [3, 4]]}

  # Invalid arguments
  - name: invalid-dout-cell-count
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
      dout: {shape: [2, 2], nnz: 2}
    expect: {error: invalid_argument}
  - name: invalid-extent-past-int32
    dtypes: [float32]
    inputs:
      x: {shape: [1, 4000000000], nnz: 1}
      dout: {layout: coo, shape: [4, 1000000000], indices: [[0], [7]], values: [1], index_dtype: int32}
    expect: {error: invalid_argument}
  - name: invalid-dense-dim-changes
    dtypes: [float32]
    inputs:
      x: {shape: [4, 3], nnz: 1, dense_dims: 1}
      dout: {shape: [6, 2], nnz: 1, dense_dims: 1}
    expect: {error: invalid_argument}
  - name: invalid-index-past-extent
    dtypes: [float32]
    inputs:
      x: {shape: [3, 2], nnz: 2}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 3]], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-index-negative
    dtypes: [float32]
    inputs:
      x: {shape: [3, 2], nnz: 2}
      dout: {layout: coo, shape: [2, 3], indices: [[0, -1], [0, 2]], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-values-count
    dtypes: [float32]
    inputs:
      x: {shape: [3, 2], nnz: 2}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 2]], values: [1, 2, 3]}
    expect: {error: invalid_argument}
---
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
---
# dx is dout reshaped to x's shape, so it has dout's entries. Only the shape of x matters.
kernel: reshape_csr_grad
cases:
  - name: three-rows-to-two         # positions 0, 3 and 4
    dtypes: &numbers [float16, bfloat16, float32, float64, int8, uint8, int16, int32, int64]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 3], cols: [0, 0, 1], values: [1, 2, 3]}
      dout: {layout: csr, shape: [3, 2], crows: [0, 1, 2, 3], cols: [0, 1, 0], values: [4, 5, 6]}
    expect:
      dx: {layout: csr, shape: [2, 3], crows: [0, 1, 3], cols: [0, 0, 1], values: [4, 5, 6]}
  - name: out-of-batches            # positions 2, 4 and 7
    dtypes: *numbers
    inputs:
      x: {shape: [2, 4], nnz: 1}
      dout: {layout: csr, shape: [2, 2, 2], crows: [0, 0, 1, 0, 1, 2], cols: [0, 0, 1], values: [7, 8, 9]}
    expect:
      dx: {layout: csr, shape: [2, 4], crows: [0, 1, 3], cols: [2, 0, 3], values: [7, 8, 9]}
  - name: entries-are-douts         # x stores another cell
    inputs:
      x: {layout: csr, shape: [2, 2], crows: [0, 0, 1], cols: [1], values: [1]}
      dout: {layout: csr, shape: [1, 4], crows: [0, 2], cols: [1, 2], values: [1, 1]}
    expect:
      dx: {layout: csr, shape: [2, 2], crows: [0, 1, 2], cols: [1, 0], values: [1, 1]}

  # Edges
  - name: repeats-and-zeros-survive
    dtypes: *numbers
    inputs:
      x: {shape: [1, 4], nnz: 1}
      dout: {layout: csr, shape: [2, 2], crows: [0, 2, 3], cols: [0, 0, 1], values: [5, 6, 0]}
    expect:
      dx: {layout: csr, shape: [1, 4], crows: [0, 3], cols: [0, 0, 3], values: [5, 6, 0]}
  - name: unsorted-entries
    dtypes: *numbers
    inputs:
      x: {shape: [3, 2], nnz: 1}
      dout: {layout: csr, shape: [1, 6], crows: [0, 3], cols: [4, 1, 2], values: [1, 2, 3]}
    expect:
      dx: {layout: csr, shape: [3, 2], crows: [0, 1, 2, 3], cols: [1, 0, 0], values: [2, 3, 1]}
  - name: outer-batches-empty
    inputs:
      x: {shape: [3, 1, 2], nnz: 1}
      dout: {layout: csr, shape: [2, 3], crows: [0, 0, 1], cols: [0], values: [1]}
    expect:
      dx: {layout: csr, shape: [3, 1, 2], crows: [0, 0, 0, 1, 0, 0], cols: [1], values: [1]}
  - name: no-entries
    inputs:
      x: {shape: [2, 3], nnz: 1}
      dout: {layout: csr, shape: [3, 2], crows: [0, 0, 0, 0], cols: [], values: []}
    expect:
      dx: {layout: csr, shape: [2, 3], crows: [0, 0, 0], cols: [], values: []}
  - name: no-cells                  # the 0 in x's shape is an extent, not one to copy
    inputs:
      x: {layout: csr, shape: [0, 5], crows: [0], cols: [], values: []}
      dout: {layout: csr, shape: [3, 0], crows: [0, 0, 0, 0], cols: [], values: []}
    expect:
      dx: {layout: csr, shape: [0, 5], crows: [0], cols: [], values: []}
  - name: nan-and-infinity
    dtypes: [float16, bfloat16, float32, float64]
    inputs:
      x: {shape: [1, 4], nnz: 1}
      dout: {layout: csr, shape: [2, 2], crows: [0, 1, 2], cols: [1, 0], values: [.inf, .nan]}
    expect:
      dx: {layout: csr, shape: [1, 4], crows: [0, 2], cols: [1, 2], values: [.inf, .nan]}
  - name: position-past-int32       # each index fits int32, though the position does not
    inputs:
      x: {shape: [4, 1000000000], nnz: 1, index_dtype: int32}
      dout: {layout: csr, shape: [2, 2000000000], crows: [0, 0, 1], cols: [1999999999], values: [1], index_dtype: int32}
    expect:
      dx: {layout: csr, shape: [4, 1000000000], crows: [0, 0, 0, 0, 1], cols: [999999999], values: [1], index_dtype: int32}

  # Invalid arguments
  - name: invalid-dout-cell-count
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3], nnz: 2}
      dout: {shape: [2, 2], nnz: 2}
    expect: {error: invalid_argument}
  - name: invalid-extent-past-int32
    dtypes: [float32]
    inputs:
      x: {shape: [1, 4000000000], nnz: 1}
      dout: {layout: csr, shape: [4, 1000000000], crows: [0, 1, 1, 1, 1], cols: [7], values: [1], index_dtype: int32}
    expect: {error: invalid_argument}
  - name: invalid-column-past-extent
    dtypes: [float32]
    inputs:
      x: {shape: [3, 2], nnz: 2}
      dout: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, 3], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-crows-decrease
    dtypes: [float32]
    inputs:
      x: {shape: [3, 2], nnz: 2}
      dout: {layout: csr, shape: [2, 3], crows: [0, 3, 2], cols: [0, 2], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-crows-end
    dtypes: [float32]
    inputs:
      x: {shape: [3, 2], nnz: 2}
      dout: {layout: csr, shape: [2, 3], crows: [0, 1, 3], cols: [0, 2], values: [1, 2]}
    expect: {error: invalid_argument}
