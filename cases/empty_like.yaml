# out has x's shape and indices, in order, and newly allocated values. Their contents are unspecified, so the zeros
# under `expect` give only their shape.
kernel: empty_like_coo
cases:
  - name: three-entries
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 2, 1]], values: [1, 1, 1]}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 2, 1]], values: [0, 0, 0]}
  - name: two-batches
    inputs:
      x: {layout: coo, shape: [2, 2, 2], indices: [[0, 1, 1], [0, 0, 1], [1, 0, 1]], values: [1, 1, 1]}
    expect:
      out: {layout: coo, shape: [2, 2, 2], indices: [[0, 1, 1], [0, 0, 1], [1, 0, 1]], values: [0, 0, 0]}
  - name: int32-indices
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[1], [2]], values: [1], index_dtype: int32}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[1], [2]], values: [0], index_dtype: int32}

  # Edges
  - name: order-is-kept             # unsorted, with a repeat and an explicit zero
    inputs:
      x: {layout: coo, shape: [1, 4], indices: [[0, 0, 0], [3, 0, 3]], values: [1, 0, 1]}
    expect:
      out: {layout: coo, shape: [1, 4], indices: [[0, 0, 0], [3, 0, 3]], values: [0, 0, 0]}
  - name: no-entries
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[], []], values: []}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[], []], values: []}
  - name: no-cells
    inputs:
      x: {layout: coo, shape: [0, 3], indices: [[], []], values: []}
    expect:
      out: {layout: coo, shape: [0, 3], indices: [[], []], values: []}
  - name: outer-batches-empty
    inputs:
      x: {layout: coo, shape: [3, 1, 2], indices: [[1], [0], [1]], values: [1]}
    expect:
      out: {layout: coo, shape: [3, 1, 2], indices: [[1], [0], [1]], values: [0]}
  - name: vast-shape
    inputs:
      x: {layout: coo, shape: [2, 4000000000000000000], indices: [[1], [3999999999999999999]], values: [1]}
    expect:
      out: {layout: coo, shape: [2, 4000000000000000000], indices: [[1], [3999999999999999999]], values: [0]}
  - name: dense-dims
    inputs:
      x: {layout: coo, shape: [3, 2], indices: [[0, 2]], values: [[1, 0], [1, 1]]}
    expect:
      out: {layout: coo, shape: [3, 2], indices: [[0, 2]], values: [[0, 0], [0, 0]]}

  # Invalid arguments
  - name: invalid-index-past-extent
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 3]], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-index-negative
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, -1], [0, 2]], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-values-count
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 2]], values: [1, 2, 3]}
    expect: {error: invalid_argument}
  - name: invalid-too-many-index-rows
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 2], [0, 0]], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-values-dense-extent
    dtypes: [float32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 1]], values: [[1, 2], [3, 4]]}
    expect: {error: invalid_argument}
---
# out has x's shape and indices, in order, and newly allocated values. Their contents are unspecified, so the zeros
# under `expect` give only their shape.
kernel: empty_like_csr
cases:
  - name: three-entries
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [1, 1, 1]}
    expect:
      out: {layout: csr, shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [0, 0, 0]}
  - name: two-batches
    inputs:
      x: {layout: csr, shape: [2, 2, 2], crows: [0, 1, 1, 0, 1, 2], cols: [1, 0, 1], values: [1, 1, 1]}
    expect:
      out: {layout: csr, shape: [2, 2, 2], crows: [0, 1, 1, 0, 1, 2], cols: [1, 0, 1], values: [0, 0, 0]}
  - name: int32-indices
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 0, 1], cols: [2], values: [1], index_dtype: int32}
    expect:
      out: {layout: csr, shape: [2, 3], crows: [0, 0, 1], cols: [2], values: [0], index_dtype: int32}

  # Edges
  - name: order-is-kept             # unsorted, with a repeat and an explicit zero
    inputs:
      x: {layout: csr, shape: [1, 4], crows: [0, 3], cols: [3, 0, 3], values: [1, 0, 1]}
    expect:
      out: {layout: csr, shape: [1, 4], crows: [0, 3], cols: [3, 0, 3], values: [0, 0, 0]}
  - name: no-entries
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 0, 0], cols: [], values: []}
    expect:
      out: {layout: csr, shape: [2, 3], crows: [0, 0, 0], cols: [], values: []}
  - name: no-cells
    inputs:
      x: {layout: csr, shape: [0, 3], crows: [0], cols: [], values: []}
    expect:
      out: {layout: csr, shape: [0, 3], crows: [0], cols: [], values: []}
  - name: outer-batches-empty
    inputs:
      x: {layout: csr, shape: [3, 1, 2], crows: [0, 0, 0, 1, 0, 0], cols: [1], values: [1]}
    expect:
      out: {layout: csr, shape: [3, 1, 2], crows: [0, 0, 0, 1, 0, 0], cols: [1], values: [0]}
  - name: vast-shape
    inputs:
      x: {layout: csr, shape: [2, 4000000000000000000], crows: [0, 0, 1], cols: [3999999999999999999], values: [1]}
    expect:
      out: {layout: csr, shape: [2, 4000000000000000000], crows: [0, 0, 1], cols: [3999999999999999999], values: [0]}

  # Invalid arguments
  - name: invalid-column-past-extent
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, 3], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-crows-decrease
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 3, 2], cols: [0, 2], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-crows-end
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 3], cols: [0, 2], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-column-negative
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, -1], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-crows-start
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [1, 1, 2], cols: [0, 2], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-crows-length
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 2], cols: [0, 2], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-values-count
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, 2], values: [1, 2, 3]}
    expect: {error: invalid_argument}
  - name: invalid-crows-do-not-restart
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [2, 1, 3], crows: [0, 1, 1, 2], cols: [0, 2], values: [1, 2]}
    expect: {error: invalid_argument}
  - name: invalid-rank-4
    dtypes: [float32]
    inputs:
      x: {layout: csr, shape: [1, 1, 1, 3], crows: [0, 1], cols: [2], values: [1]}
    expect: {error: invalid_argument}
