# Expected values were computed by PyTorch 2.13 in float64, or where it lacks the kernel, by exact arithmetic.
kernel: transpose_coo
cases:
  - name: two-by-three
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    attrs: {perm: [1, 0]}
    expect: {out: {layout: coo, shape: [3, 2], indices: [[0, 1, 2], [0, 0, 1]], values: [1, 2, 3]}}
---
kernel: transpose_coo_grad
cases:
  - name: two-by-three
    dtypes: [float32, bfloat16, int32]
    inputs: {dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    attrs: {perm: [1, 0]}
    expect: {dx: {layout: coo, shape: [3, 2], indices: [[0, 1, 2], [0, 0, 1]], values: [1, 2, 3]}}
---
kernel: slice_coo
cases:
  - name: last-columns
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    attrs: {axes: [1], starts: [1], ends: [3]}
    expect: {out: {layout: coo, shape: [2, 2], indices: [[0, 1], [0, 1]], values: [2, 3]}}
---
kernel: slice_coo_grad
cases:
  - name: last-columns
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      out_grad: {layout: coo, shape: [2, 2], indices: [[0, 1], [0, 1]], values: [5, 6]}
    attrs: {axes: [1], starts: [1], ends: [3]}
    expect: {x_grad: [[0, 5, 0], [0, 0, 6]]}
---
kernel: sum_coo
cases:
  - name: rows
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    attrs: {axis: [-1], keep_dim: true}
    expect: {out: {layout: coo, shape: [2, 1], indices: [[0, 1], [0, 0]], values: [3, 3]}}
  - name: everything
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    expect: {out: [6]}
---
kernel: sum_coo_grad
cases:
  - name: rows
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      dout: {layout: coo, shape: [2, 1], indices: [[0, 1], [0, 0]], values: [5, 7]}
    attrs: {axis: [-1], keep_dim: true}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [5, 5, 7]}}
---
kernel: softmax_coo
cases:
  - name: stored-entries-only
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.26894142136999516, 0.7310585786300049, 1]}
---
kernel: softmax_coo_grad
cases:
  - name: stored-entries-only
    inputs:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.25, 0.75, 1]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [2, -2, 5]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.75, -0.75, 0]}}
---
kernel: transpose_csr
cases:
  - name: two-by-three
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    attrs: {perm: [1, 0]}
    expect: {out: {shape: [3, 2], crows: [0, 1, 2, 3], cols: [0, 0, 1], values: [1, 2, 3]}}
---
kernel: transpose_csr_grad
cases:
  - name: two-by-three
    dtypes: [float32, bfloat16, int32]
    inputs: {dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    attrs: {perm: [1, 0]}
    expect: {dx: {shape: [3, 2], crows: [0, 1, 2, 3], cols: [0, 0, 1], values: [1, 2, 3]}}
---
kernel: slice_csr
cases:
  - name: last-columns
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    attrs: {axes: [1], starts: [1], ends: [3]}
    expect: {out: {shape: [2, 2], crows: [0, 1, 2], cols: [0, 1], values: [2, 3]}}
---
kernel: slice_csr_grad
cases:
  - name: last-columns
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      out_grad: {shape: [2, 2], crows: [0, 1, 2], cols: [0, 1], values: [5, 6]}
    attrs: {axes: [1], starts: [1], ends: [3]}
    expect: {x_grad: [[0, 5, 0], [0, 0, 6]]}
---
kernel: sum_csr
cases:
  - name: rows
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    attrs: {axis: [-1], keep_dim: true}
    expect: {out: {shape: [2, 1], crows: [0, 1, 2], cols: [0, 0], values: [3, 3]}}
  - name: everything
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    expect: {out: [[6]]}
---
kernel: sum_csr_grad
cases:
  - name: rows
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      dout: {shape: [2, 1], crows: [0, 1, 2], cols: [0, 0], values: [5, 7]}
    attrs: {axis: [-1], keep_dim: true}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [5, 5, 7]}}
---
kernel: softmax_csr
cases:
  - name: stored-entries-only
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.26894142136999516, 0.7310585786300049, 1]}
---
kernel: softmax_csr_grad
cases:
  - name: stored-entries-only
    inputs:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.25, 0.75, 1]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [2, -2, 5]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.75, -0.75, 0]}}
