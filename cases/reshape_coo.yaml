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
