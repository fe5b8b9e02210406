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
