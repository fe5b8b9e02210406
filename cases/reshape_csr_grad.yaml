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

  # Both sides of each size at which `cpu` changes its method (docs/cpu-kernels.md)
  - name: threshold-threads-under
    dtypes: [float32]
    inputs: {x: {shape: [600, 350], nnz: 1}, dout: {shape: [420, 500], nnz: 43690}}
  - name: threshold-threads-over
    dtypes: [float32]
    inputs: {x: {shape: [600, 350], nnz: 1}, dout: {shape: [420, 500], nnz: 43691}}
