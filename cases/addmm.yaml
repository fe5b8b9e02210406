# out = beta * input + alpha * (x @ y), where x is sparse. The terms are x's stored entries, unmerged.
kernel: addmm_coo_dense
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &phi {error: unimplemented, message: "Not support CPU kernel of 'sparse.addmm' now."}
  paddle: *phi
cases:
  - name: three-entries             # x is [[1, 0, 2], [0, 3, 0]]
    inputs:
      input: [[2, 4], [6, 8]]
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 2, 1]], values: [1, 2, 3]}
      y: [[1, 2], [3, 4], [5, 6]]
    attrs: {alpha: 2, beta: 0.5}
    expect:
      out: [[23, 30], [21, 28]]
  - name: default-scalars           # alpha and beta are 1; the first row of x is empty
    inputs:
      input: [[10], [20]]
      x: {layout: coo, shape: [2, 2], indices: [[1, 1], [0, 1]], values: [3, -1]}
      y: [[2], [5]]
    expect:
      out: [[10], [21]]
  - name: two-batches
    inputs:
      input: [[[1], [2]], [[3], [4]]]
      x: {layout: coo, shape: [2, 2, 2], indices: [[0, 1, 1], [0, 0, 1], [1, 0, 1]], values: [2, 3, 4]}
      y: [[[1], [2]], [[5], [10]]]
    attrs: {alpha: 1, beta: -1}
    expect:
      out: [[[3], [-2]], [[12], [36]]]

  # Edges
  - name: repeats-add-up
    inputs:
      input: [[0]]
      x: {layout: coo, shape: [1, 2], indices: [[0, 0, 0], [1, 0, 1]], values: [2, 1, 3]}
      y: [[1], [10]]
    expect: {out: [[51]]}
  - name: no-entries
    inputs:
      input: [[2], [4]]
      x: {layout: coo, shape: [2, 2], indices: [[], []], values: []}
      y: [[1], [2]]
    attrs: {beta: 1.5}
    expect: {out: [[3], [6]]}
  - name: empty-outer-batches
    inputs:
      input: [[[1]], [[2]], [[3]]]
      x: {layout: coo, shape: [3, 1, 2], indices: [[1], [0], [1]], values: [5]}
      y: [[[1], [2]], [[3], [4]], [[5], [6]]]
    expect: {out: [[[1]], [[22]], [[3]]]}
  - name: beta-0-ignores-nan
    inputs:
      input: [[.nan], [.inf]]
      x: {layout: coo, shape: [2, 1], indices: [[0], [0]], values: [2]}
      y: [[3]]
    attrs: {beta: 0}
    expect: {out: [[6], [0]]}
  - name: beta-0-and-no-entries
    inputs:
      input: [[.nan], [.inf]]
      x: {layout: coo, shape: [2, 1], indices: [[], []], values: []}
      y: [[3]]
    attrs: {beta: 0}
    expect: {out: [[0], [0]]}
  - name: only-stored-cells-meet-nan    # row 0 stores nothing in column 1; row 1 stores a zero there
    inputs:
      input: [[1], [1]]
      x: {layout: coo, shape: [2, 2], indices: [[0, 1], [0, 1]], values: [2, 0]}
      y: [[3], [.nan]]
    expect: {out: [[7], [.nan]]}
  - name: repeats-are-not-merged    # 2 * inf - 1 * inf is NaN, where (2 - 1) * inf is not
    inputs:
      input: [[0]]
      x: {layout: coo, shape: [1, 1], indices: [[0, 0], [0, 0]], values: [2, -1]}
      y: [[.inf]]
    expect: {out: [[.nan]]}
  - name: alpha-0-keeps-nan
    inputs:
      input: [[1, 2]]
      x: {layout: coo, shape: [1, 1], indices: [[0], [0]], values: [3]}
      y: [[.nan, 4]]
    attrs: {alpha: 0}
    expect: {out: [[.nan, 2]]}
  - name: scalars-are-float32
    dtypes: [float64]
    inputs:
      input: [[0, 1]]
      x: {layout: coo, shape: [1, 1], indices: [[0], [0]], values: [1]}
      y: [[1, 0]]
    attrs: {alpha: 0.1, beta: 0.3}
    expect: {out: [[0.10000000149011612, 0.30000001192092896]]}
  - name: float16-rounds-once       # rounding the product 2049 before adding input would give 2048
    dtypes: [float16]
    inputs:
      input: [[1]]
      x: {layout: coo, shape: [1, 2], indices: [[0, 0], [0, 1]], values: [64, 1]}
      y: [[32], [1]]
    expect: {out: [[2050]]}
    tolerance: {rtol: 0, atol: 0}
  - name: half-4096-ones            # a running sum stops at 256 in bfloat16, and at 2048 in float16
    dtypes: [float16, bfloat16]
    inputs: {input: [[0]], x: {shape: [1, 4096], density: 1, fill: 1}, y: {shape: [4096, 1], fill: 1}}
    expect: {out: [[4096]]}

  # Invalid arguments
  - name: invalid-inner-extent
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-input-broadcast
    dtypes: [float32]
    inputs:
      input: {shape: [1, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-y-broadcast
    dtypes: [float32]
    inputs:
      input: {shape: [2, 2, 4]}
      x: {shape: [2, 2, 3], nnz: 4}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-batch-count
    dtypes: [float32]
    inputs:
      input: {shape: [2, 2, 4]}
      x: {shape: [2, 2, 3], nnz: 4}
      y: {shape: [3, 3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-dense-dims
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: coo, shape: [2, 3], indices: [[1]], values: [[1, 2, 3]]}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-x-rank-4
    dtypes: [float32]
    inputs:
      input: {shape: [1, 1, 2, 4]}
      x: {shape: [1, 1, 2, 3], nnz: 2}
      y: {shape: [1, 1, 3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-index-past-extent
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 3]], values: [1, 2]}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-index-negative
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: coo, shape: [2, 3], indices: [[0, -1], [0, 2]], values: [1, 2]}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-values-count
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 2]], values: [1, 2, 3]}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}

  # Run by `--tag large`
  - name: many-ones                 # a running float32 sum of ones stops at 2^24 = 16777216
    tags: [large]
    dtypes: [float32]
    inputs: {input: [[0]], x: {shape: [1, 20000000], density: 1, fill: 1}, y: {shape: [20000000, 1], fill: 1}}
  - name: million-tenths            # a running float32 sum gives 100958.34
    tags: [large]
    dtypes: [float32, float64]
    inputs: {input: [[0, 0]], x: {shape: [1, 1000000], density: 1, fill: 0.1}, y: {shape: [1000000, 2], fill: 1}}
---
# dinput = beta * dout, dy = alpha * (transpose(x) @ dout), and dx = alpha * (dout @ transpose(y)) at each stored
# entry of x.
kernel: addmm_coo_dense_grad
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.addmm' now."}
  paddle: *phi
cases:
  - name: three-entries             # x is [[1, 0, 2], [0, 3, 0]]
    inputs:
      input: {shape: [2, 2]}
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 2, 1]], values: [1, 2, 3]}
      y: [[1, 2], [3, 4], [5, 6]]
      dout: [[1, -2], [4, 3]]
    attrs: {alpha: 2, beta: 0.5}
    expect:
      dinput: [[0.5, -1], [2, 1.5]]
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 2, 1]], values: [-6, -14, 48]}
      dy: [[2, -4], [24, 18], [4, -8]]
  - name: default-scalars           # alpha and beta are 1; the second column of x is empty
    inputs:
      input: {shape: [2, 1]}
      x: {layout: coo, shape: [2, 2], indices: [[0, 1], [0, 0]], values: [3, -1]}
      y: [[2], [5]]
      dout: [[4], [7]]
    expect:
      dinput: [[4], [7]]
      dx: {layout: coo, shape: [2, 2], indices: [[0, 1], [0, 0]], values: [8, 14]}
      dy: [[5], [0]]
  - name: two-batches
    inputs:
      input: {shape: [2, 2, 1]}
      x: {layout: coo, shape: [2, 2, 2], indices: [[0, 1, 1], [0, 0, 1], [1, 0, 1]], values: [2, 3, 4]}
      y: [[[1], [2]], [[5], [10]]]
      dout: [[[1], [2]], [[3], [4]]]
    attrs: {alpha: 1, beta: -1}
    expect:
      dinput: [[[-1], [-2]], [[-3], [-4]]]
      dx: {layout: coo, shape: [2, 2, 2], indices: [[0, 1, 1], [0, 0, 1], [1, 0, 1]], values: [2, 15, 40]}
      dy: [[[0], [2]], [[9], [16]]]

  # Edges
  - name: repeats-and-zeros         # each stored entry gets the whole gradient, in x's order and index dtype
    inputs:
      input: {shape: [1, 1]}
      x: {layout: coo, shape: [1, 2], indices: [[0, 0, 0], [1, 0, 1]], values: [2, 0, 3], index_dtype: int32}
      y: [[1], [10]]
      dout: [[2]]
    expect:
      dx: {layout: coo, shape: [1, 2], indices: [[0, 0, 0], [1, 0, 1]], values: [20, 2, 20], index_dtype: int32}
      dy: [[0], [10]]
  - name: no-entries
    inputs:
      input: {shape: [2, 1]}
      x: {layout: coo, shape: [2, 2], indices: [[], []], values: []}
      y: [[1], [2]]
      dout: [[3], [4]]
    expect:
      dinput: [[3], [4]]
      dx: {layout: coo, shape: [2, 2], indices: [[], []], values: []}
      dy: [[0], [0]]
  - name: no-columns                # dx sums over nothing
    inputs:
      input: {shape: [1, 0]}
      x: {layout: coo, shape: [1, 2], indices: [[0], [1]], values: [5]}
      y: {shape: [2, 0]}
      dout: {shape: [1, 0]}
    expect:
      dx: {layout: coo, shape: [1, 2], indices: [[0], [1]], values: [0]}
  - name: empty-outer-batches
    inputs:
      input: {shape: [3, 1, 1]}
      x: {layout: coo, shape: [3, 1, 2], indices: [[1], [0], [1]], values: [5]}
      y: [[[1], [2]], [[3], [4]], [[5], [6]]]
      dout: [[[1]], [[2]], [[3]]]
    expect:
      dx: {layout: coo, shape: [3, 1, 2], indices: [[1], [0], [1]], values: [8]}
      dy: [[[0], [0]], [[0], [10]], [[0], [0]]]
  - name: only-stored-cells-meet-nan    # row 1 stores nothing in column 0, and a zero in column 1
    inputs:
      input: [[.nan], [.nan]]
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 1]], values: [2, 0]}
      y: [[3], [1], [.nan]]
      dout: [[4], [.nan]]
    expect:
      dinput: [[4], [.nan]]
      dx: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 1]], values: [12, .nan]}
      dy: [[8], [.nan], [0]]
  - name: alpha-0-keeps-nan
    inputs:
      input: {shape: [1, 1]}
      x: {layout: coo, shape: [1, 2], indices: [[0, 0], [0, 1]], values: [.inf, 3]}
      y: [[2], [.nan]]
      dout: [[5]]
    attrs: {alpha: 0}
    expect:
      dx: {layout: coo, shape: [1, 2], indices: [[0, 0], [0, 1]], values: [0, .nan]}
      dy: [[.nan], [0]]
  - name: scalars-are-float32
    dtypes: [float64]
    inputs:
      input: {shape: [1, 1]}
      x: {layout: coo, shape: [1, 1], indices: [[0], [0]], values: [1]}
      y: [[1]]
      dout: [[1]]
    attrs: {alpha: 0.1, beta: 0.3}
    expect:
      dinput: [[0.30000001192092896]]
      dx: {layout: coo, shape: [1, 1], indices: [[0], [0]], values: [0.10000000149011612]}
      dy: [[0.10000000149011612]]
  - name: float16-rounds-once       # 3 * 2049 is nearest 6148; rounding the sum first would give 6144
    dtypes: [float16]
    inputs:
      input: {shape: [2, 1]}
      x: {layout: coo, shape: [2, 1], indices: [[0, 1], [0, 0]], values: [64, 1]}
      y: [[1]]
      dout: [[32], [1]]
    attrs: {alpha: 3}
    expect: {dy: [[6148]]}
    tolerance: {rtol: 0, atol: 0}
  - name: half-4096-ones            # a running sum stops at 256 in bfloat16, and at 2048 in float16
    dtypes: [float16, bfloat16]
    inputs:
      input: {shape: [4096, 1]}
      x: {shape: [4096, 1], density: 1, fill: 1}
      y: [[1]]
      dout: {shape: [4096, 1], fill: 1}
    expect: {dy: [[4096]]}

  # Invalid arguments
  - name: invalid-inner-extent
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [2, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-input-broadcast
    dtypes: [float32]
    inputs:
      input: {shape: [1, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-y-broadcast
    dtypes: [float32]
    inputs:
      input: {shape: [2, 2, 4]}
      x: {shape: [2, 2, 3], nnz: 4}
      y: {shape: [3, 4]}
      dout: {shape: [2, 2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-dout-too-small
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [3, 4]}
      dout: {shape: [2, 3]}
    expect: {error: invalid_argument}
  - name: invalid-dense-dims
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: coo, shape: [2, 3], indices: [[1]], values: [[1, 2, 3]]}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-x-rank-4
    dtypes: [float32]
    inputs:
      input: {shape: [1, 1, 2, 4]}
      x: {shape: [1, 1, 2, 3], nnz: 2}
      y: {shape: [1, 1, 3, 4]}
      dout: {shape: [1, 1, 2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-index-past-extent
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 3]], values: [1, 2]}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-index-negative
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: coo, shape: [2, 3], indices: [[0, -1], [0, 2]], values: [1, 2]}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-values-count
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 2]], values: [1, 2, 3]}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}

  # Run by `--tag large`. dy sums along the first axis of dout, and dx along the last.
  - name: many-ones-dy              # a running float32 sum of ones stops at 2^24 = 16777216
    tags: [large]
    dtypes: [float32]
    inputs:
      input: {shape: [20000000, 1]}
      x: {shape: [20000000, 1], density: 1, fill: 1}
      y: [[1]]
      dout: {shape: [20000000, 1], fill: 1}
    outputs: [dy]
  - name: many-ones-dx
    tags: [large]
    dtypes: [float32]
    inputs:
      input: {shape: [1, 20000000]}
      x: {layout: coo, shape: [1, 1], indices: [[0], [0]], values: [1]}
      y: {shape: [1, 20000000], fill: 1}
      dout: {shape: [1, 20000000], fill: 1}
    outputs: [dx]
  - name: million-tenths-dy         # a running float32 sum gives 100958.34
    tags: [large]
    dtypes: [float32, float64]
    inputs:
      input: {shape: [1000000, 2]}
      x: {shape: [1000000, 1], density: 1, fill: 1}
      y: [[1, 1]]
      dout: {shape: [1000000, 2], fill: 0.1}
    outputs: [dy]
  - name: million-tenths-dx
    tags: [large]
    dtypes: [float32, float64]
    inputs:
      input: {shape: [1, 1000000]}
      x: {layout: coo, shape: [1, 1], indices: [[0], [0]], values: [1]}
      y: {shape: [1, 1000000], fill: 1}
      dout: {shape: [1, 1000000], fill: 0.1}
    outputs: [dx]
---
# out = beta * input + alpha * (x @ y), where x is sparse. The terms are x's stored entries, unmerged.
kernel: addmm_csr_dense
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &phi {error: unimplemented, message: "Not support CPU kernel of 'sparse.addmm' now."}
  paddle: *phi
cases:
  - name: three-entries             # x is [[1, 0, 2], [0, 3, 0]]
    inputs:
      input: [[2, 4], [6, 8]]
      x: {layout: csr, shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [1, 2, 3]}
      y: [[1, 2], [3, 4], [5, 6]]
    attrs: {alpha: 2, beta: 0.5}
    expect:
      out: [[23, 30], [21, 28]]
  - name: default-scalars           # alpha and beta are 1; the first row of x is empty
    inputs:
      input: [[10], [20]]
      x: {layout: csr, shape: [2, 2], crows: [0, 0, 2], cols: [0, 1], values: [3, -1]}
      y: [[2], [5]]
    expect:
      out: [[10], [21]]
  - name: two-batches
    inputs:
      input: [[[1], [2]], [[3], [4]]]
      x: {layout: csr, shape: [2, 2, 2], crows: [0, 1, 1, 0, 1, 2], cols: [1, 0, 1], values: [2, 3, 4]}
      y: [[[1], [2]], [[5], [10]]]
    attrs: {alpha: 1, beta: -1}
    expect:
      out: [[[3], [-2]], [[12], [36]]]

  # Edges
  - name: repeats-add-up
    inputs:
      input: [[0]]
      x: {layout: csr, shape: [1, 2], crows: [0, 3], cols: [1, 0, 1], values: [2, 1, 3]}
      y: [[1], [10]]
    expect: {out: [[51]]}
  - name: no-entries
    inputs:
      input: [[2], [4]]
      x: {layout: csr, shape: [2, 2], crows: [0, 0, 0], cols: [], values: []}
      y: [[1], [2]]
    attrs: {beta: 1.5}
    expect: {out: [[3], [6]]}
  - name: empty-outer-batches
    inputs:
      input: [[[1]], [[2]], [[3]]]
      x: {layout: csr, shape: [3, 1, 2], crows: [0, 0, 0, 1, 0, 0], cols: [1], values: [5]}
      y: [[[1], [2]], [[3], [4]], [[5], [6]]]
    expect: {out: [[[1]], [[22]], [[3]]]}
  - name: beta-0-ignores-nan
    inputs:
      input: [[.nan], [.inf]]
      x: {layout: csr, shape: [2, 1], crows: [0, 1, 1], cols: [0], values: [2]}
      y: [[3]]
    attrs: {beta: 0}
    expect: {out: [[6], [0]]}
  - name: beta-0-and-no-entries
    inputs:
      input: [[.nan], [.inf]]
      x: {layout: csr, shape: [2, 1], crows: [0, 0, 0], cols: [], values: []}
      y: [[3]]
    attrs: {beta: 0}
    expect: {out: [[0], [0]]}
  - name: only-stored-cells-meet-nan    # row 0 stores nothing in column 1; row 1 stores a zero there
    inputs:
      input: [[1], [1]]
      x: {layout: csr, shape: [2, 2], crows: [0, 1, 2], cols: [0, 1], values: [2, 0]}
      y: [[3], [.nan]]
    expect: {out: [[7], [.nan]]}
  - name: repeats-are-not-merged    # 2 * inf - 1 * inf is NaN, where (2 - 1) * inf is not
    inputs:
      input: [[0]]
      x: {layout: csr, shape: [1, 1], crows: [0, 2], cols: [0, 0], values: [2, -1]}
      y: [[.inf]]
    expect: {out: [[.nan]]}
  - name: alpha-0-keeps-nan
    inputs:
      input: [[1, 2]]
      x: {layout: csr, shape: [1, 1], crows: [0, 1], cols: [0], values: [3]}
      y: [[.nan, 4]]
    attrs: {alpha: 0}
    expect: {out: [[.nan, 2]]}
  - name: scalars-are-float32
    dtypes: [float64]
    inputs:
      input: [[0, 1]]
      x: {layout: csr, shape: [1, 1], crows: [0, 1], cols: [0], values: [1]}
      y: [[1, 0]]
    attrs: {alpha: 0.1, beta: 0.3}
    expect: {out: [[0.10000000149011612, 0.30000001192092896]]}
  - name: float16-rounds-once       # rounding the product 2049 before adding input would give 2048
    dtypes: [float16]
    inputs:
      input: [[1]]
      x: {layout: csr, shape: [1, 2], crows: [0, 2], cols: [0, 1], values: [64, 1]}
      y: [[32], [1]]
    expect: {out: [[2050]]}
    tolerance: {rtol: 0, atol: 0}
  - name: half-4096-ones            # a running sum stops at 256 in bfloat16, and at 2048 in float16
    dtypes: [float16, bfloat16]
    inputs: {input: [[0]], x: {shape: [1, 4096], density: 1, fill: 1}, y: {shape: [4096, 1], fill: 1}}
    expect: {out: [[4096]]}

  # Invalid arguments
  - name: invalid-inner-extent
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-input-broadcast
    dtypes: [float32]
    inputs:
      input: {shape: [1, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-y-broadcast
    dtypes: [float32]
    inputs:
      input: {shape: [2, 2, 4]}
      x: {shape: [2, 2, 3], nnz: 4}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-batch-count
    dtypes: [float32]
    inputs:
      input: {shape: [2, 2, 4]}
      x: {shape: [2, 2, 3], nnz: 4}
      y: {shape: [3, 3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-column-past-extent
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, 3], values: [1, 2]}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-crows-decrease
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: csr, shape: [2, 3], crows: [0, 3, 2], cols: [0, 2], values: [1, 2]}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}
  - name: invalid-crows-end
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 3], cols: [0, 2], values: [1, 2]}
      y: {shape: [3, 4]}
    expect: {error: invalid_argument}

  # Run by `--tag large`
  - name: many-ones                 # a running float32 sum of ones stops at 2^24 = 16777216
    tags: [large]
    dtypes: [float32]
    inputs: {input: [[0]], x: {shape: [1, 20000000], density: 1, fill: 1}, y: {shape: [20000000, 1], fill: 1}}
  - name: million-tenths            # a running float32 sum gives 100958.34
    tags: [large]
    dtypes: [float32, float64]
    inputs: {input: [[0, 0]], x: {shape: [1, 1000000], density: 1, fill: 0.1}, y: {shape: [1000000, 2], fill: 1}}
---
# dinput = beta * dout, dy = alpha * (transpose(x) @ dout), and dx = alpha * (dout @ transpose(y)) at each stored
# entry of x.
kernel: addmm_csr_dense_grad
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.addmm' now."}
  paddle: *phi
cases:
  - name: three-entries             # x is [[1, 0, 2], [0, 3, 0]]
    inputs:
      input: {shape: [2, 2]}
      x: {layout: csr, shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [1, 2, 3]}
      y: [[1, 2], [3, 4], [5, 6]]
      dout: [[1, -2], [4, 3]]
    attrs: {alpha: 2, beta: 0.5}
    expect:
      dinput: [[0.5, -1], [2, 1.5]]
      dx: {layout: csr, shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [-6, -14, 48]}
      dy: [[2, -4], [24, 18], [4, -8]]
  - name: default-scalars           # alpha and beta are 1; the second column of x is empty
    inputs:
      input: {shape: [2, 1]}
      x: {layout: csr, shape: [2, 2], crows: [0, 1, 2], cols: [0, 0], values: [3, -1]}
      y: [[2], [5]]
      dout: [[4], [7]]
    expect:
      dinput: [[4], [7]]
      dx: {layout: csr, shape: [2, 2], crows: [0, 1, 2], cols: [0, 0], values: [8, 14]}
      dy: [[5], [0]]
  - name: two-batches
    inputs:
      input: {shape: [2, 2, 1]}
      x: {layout: csr, shape: [2, 2, 2], crows: [0, 1, 1, 0, 1, 2], cols: [1, 0, 1], values: [2, 3, 4]}
      y: [[[1], [2]], [[5], [10]]]
      dout: [[[1], [2]], [[3], [4]]]
    attrs: {alpha: 1, beta: -1}
    expect:
      dinput: [[[-1], [-2]], [[-3], [-4]]]
      dx: {layout: csr, shape: [2, 2, 2], crows: [0, 1, 1, 0, 1, 2], cols: [1, 0, 1], values: [2, 15, 40]}
      dy: [[[0], [2]], [[9], [16]]]

  # Edges
  - name: repeats-and-zeros         # each stored entry gets the whole gradient, in x's order and index dtype
    inputs:
      input: {shape: [1, 1]}
      x: {layout: csr, shape: [1, 2], crows: [0, 3], cols: [1, 0, 1], values: [2, 0, 3], index_dtype: int32}
      y: [[1], [10]]
      dout: [[2]]
    expect:
      dx: {layout: csr, shape: [1, 2], crows: [0, 3], cols: [1, 0, 1], values: [20, 2, 20], index_dtype: int32}
      dy: [[0], [10]]
  - name: no-entries
    inputs:
      input: {shape: [2, 1]}
      x: {layout: csr, shape: [2, 2], crows: [0, 0, 0], cols: [], values: []}
      y: [[1], [2]]
      dout: [[3], [4]]
    expect:
      dinput: [[3], [4]]
      dx: {layout: csr, shape: [2, 2], crows: [0, 0, 0], cols: [], values: []}
      dy: [[0], [0]]
  - name: no-columns                # dx sums over nothing
    inputs:
      input: {shape: [1, 0]}
      x: {layout: csr, shape: [1, 2], crows: [0, 1], cols: [1], values: [5]}
      y: {shape: [2, 0]}
      dout: {shape: [1, 0]}
    expect:
      dx: {layout: csr, shape: [1, 2], crows: [0, 1], cols: [1], values: [0]}
  - name: empty-outer-batches
    inputs:
      input: {shape: [3, 1, 1]}
      x: {layout: csr, shape: [3, 1, 2], crows: [0, 0, 0, 1, 0, 0], cols: [1], values: [5]}
      y: [[[1], [2]], [[3], [4]], [[5], [6]]]
      dout: [[[1]], [[2]], [[3]]]
    expect:
      dx: {layout: csr, shape: [3, 1, 2], crows: [0, 0, 0, 1, 0, 0], cols: [1], values: [8]}
      dy: [[[0], [0]], [[0], [10]], [[0], [0]]]
  - name: only-stored-cells-meet-nan    # row 1 stores nothing in column 0, and a zero in column 1
    inputs:
      input: [[.nan], [.nan]]
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, 1], values: [2, 0]}
      y: [[3], [1], [.nan]]
      dout: [[4], [.nan]]
    expect:
      dinput: [[4], [.nan]]
      dx: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, 1], values: [12, .nan]}
      dy: [[8], [.nan], [0]]
  - name: alpha-0-keeps-nan
    inputs:
      input: {shape: [1, 1]}
      x: {layout: csr, shape: [1, 2], crows: [0, 2], cols: [0, 1], values: [.inf, 3]}
      y: [[2], [.nan]]
      dout: [[5]]
    attrs: {alpha: 0}
    expect:
      dx: {layout: csr, shape: [1, 2], crows: [0, 2], cols: [0, 1], values: [0, .nan]}
      dy: [[.nan], [0]]
  - name: scalars-are-float32
    dtypes: [float64]
    inputs:
      input: {shape: [1, 1]}
      x: {layout: csr, shape: [1, 1], crows: [0, 1], cols: [0], values: [1]}
      y: [[1]]
      dout: [[1]]
    attrs: {alpha: 0.1, beta: 0.3}
    expect:
      dinput: [[0.30000001192092896]]
      dx: {layout: csr, shape: [1, 1], crows: [0, 1], cols: [0], values: [0.10000000149011612]}
      dy: [[0.10000000149011612]]
  - name: float16-rounds-once       # 3 * 2049 is nearest 6148; rounding the sum first would give 6144
    dtypes: [float16]
    inputs:
      input: {shape: [2, 1]}
      x: {layout: csr, shape: [2, 1], crows: [0, 1, 2], cols: [0, 0], values: [64, 1]}
      y: [[1]]
      dout: [[32], [1]]
    attrs: {alpha: 3}
    expect: {dy: [[6148]]}
    tolerance: {rtol: 0, atol: 0}
  - name: half-4096-ones            # a running sum stops at 256 in bfloat16, and at 2048 in float16
    dtypes: [float16, bfloat16]
    inputs:
      input: {shape: [4096, 1]}
      x: {shape: [4096, 1], density: 1, fill: 1}
      y: [[1]]
      dout: {shape: [4096, 1], fill: 1}
    expect: {dy: [[4096]]}

  # Invalid arguments
  - name: invalid-inner-extent
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [2, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-input-broadcast
    dtypes: [float32]
    inputs:
      input: {shape: [1, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-y-broadcast
    dtypes: [float32]
    inputs:
      input: {shape: [2, 2, 4]}
      x: {shape: [2, 2, 3], nnz: 4}
      y: {shape: [3, 4]}
      dout: {shape: [2, 2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-dout-too-small
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {shape: [2, 3], nnz: 2}
      y: {shape: [3, 4]}
      dout: {shape: [2, 3]}
    expect: {error: invalid_argument}
  - name: invalid-column-past-extent
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 2], cols: [0, 3], values: [1, 2]}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-crows-decrease
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: csr, shape: [2, 3], crows: [0, 3, 2], cols: [0, 2], values: [1, 2]}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}
  - name: invalid-crows-end
    dtypes: [float32]
    inputs:
      input: {shape: [2, 4]}
      x: {layout: csr, shape: [2, 3], crows: [0, 1, 3], cols: [0, 2], values: [1, 2]}
      y: {shape: [3, 4]}
      dout: {shape: [2, 4]}
    expect: {error: invalid_argument}

  # Run by `--tag large`. dy sums along the first axis of dout, and dx along the last.
  - name: many-ones-dy              # a running float32 sum of ones stops at 2^24 = 16777216
    tags: [large]
    dtypes: [float32]
    inputs:
      input: {shape: [20000000, 1]}
      x: {shape: [20000000, 1], density: 1, fill: 1}
      y: [[1]]
      dout: {shape: [20000000, 1], fill: 1}
    outputs: [dy]
  - name: many-ones-dx
    tags: [large]
    dtypes: [float32]
    inputs:
      input: {shape: [1, 20000000]}
      x: {layout: csr, shape: [1, 1], crows: [0, 1], cols: [0], values: [1]}
      y: {shape: [1, 20000000], fill: 1}
      dout: {shape: [1, 20000000], fill: 1}
    outputs: [dx]
  - name: million-tenths-dy         # a running float32 sum gives 100958.34
    tags: [large]
    dtypes: [float32, float64]
    inputs:
      input: {shape: [1000000, 2]}
      x: {shape: [1000000, 1], density: 1, fill: 1}
      y: [[1, 1]]
      dout: {shape: [1000000, 2], fill: 0.1}
    outputs: [dy]
  - name: million-tenths-dx
    tags: [large]
    dtypes: [float32, float64]
    inputs:
      input: {shape: [1, 1000000]}
      x: {layout: csr, shape: [1, 1], crows: [0, 1], cols: [0], values: [1]}
      y: {shape: [1, 1000000], fill: 1}
      dout: {shape: [1, 1000000], fill: 0.1}
    outputs: [dx]
