# Expected values were computed by PyTorch 2.13 in float64, or where it lacks the kernel, by exact arithmetic.
kernel: coo_to_dense
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    expect: {out: [[1, 2, 0], [0, 0, 3]]}
  - name: repeats-add-up
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [3], indices: [[1, 0, 1]], values: [1, 2, 4]}}
    expect: {out: [2, 5, 0]}
  - name: invalid-index
    inputs: {x: {layout: coo, shape: [3], indices: [[3]], values: [1]}}
    expect: {error: invalid_argument}
---
kernel: dense_to_coo
cases:
  - name: three-entries
    inputs: {x: [[1, 2, 0], [0, 0, 3]]}
    attrs: {sparse_dim: 2}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
---
kernel: coo_to_csr
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
---
kernel: values_coo
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    expect: {out: [1, 2, 3]}
---
kernel: mask_as_coo
cases:
  - name: zeros-stay-stored
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: [[2, 4, 0], [10, 0, -6]]
      mask: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 2, 2]], values: [1, 1, 1]}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 2, 2]], values: [2, 0, -6]}}
---
kernel: mask_as_coo_grad
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: [[0, 0, 0], [0, 0, 0]]
      mask: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      out_grad: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
    expect: {x_grad: [[1, 2, 0], [0, 0, 3]]}
---
kernel: csr_to_dense
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    expect: {out: [[1, 2, 0], [0, 0, 3]]}
  - name: invalid-crows
    inputs: {x: {shape: [2, 2], crows: [0, 2, 1], cols: [0], values: [1]}}
    expect: {error: invalid_argument}
---
kernel: dense_to_csr
cases:
  - name: three-entries
    inputs: {x: [[1, 2, 0], [0, 0, 3]]}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
---
kernel: csr_to_coo
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
---
kernel: values_csr
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    expect: {out: [1, 2, 3]}
---
kernel: mask_as_csr
cases:
  - name: zeros-stay-stored
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[2, 4, 0], [10, 0, -6]], mask: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 2], values: [1, 1, 1]}}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 2], values: [2, 0, -6]}}
---
kernel: mask_as_csr_grad
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: [[0, 0, 0], [0, 0, 0]]
      mask: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      out_grad: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
    expect: {x_grad: [[1, 2, 0], [0, 0, 3]]}
---
kernel: coalesce_coo
cases:
  - name: cancelled-entry-stays
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [3], indices: [[1, 0, 1]], values: [1, 2, -1]}}
    expect: {out: {layout: coo, shape: [3], indices: [[0, 1]], values: [2, 0]}}
---
kernel: coo_to_dense_grad
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      out_grad: [[2, 4, 0], [10, 0, -6]]
    expect: {x_grad: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [2, 4, -6]}}
---
kernel: indices_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    expect: {out: [[0, 0, 1], [0, 1, 2]]}
---
kernel: values_coo_grad
cases:
  - name: three-entries
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}, out_grad: [4, 5, 6]}
    expect: {x_grad: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [4, 5, 6]}}
---
kernel: sparse_coo_tensor
cases:
  - name: as-given
    inputs: {values: [1, 2, 4], indices: [[1, 0, 1]]}
    attrs: {shape: [3]}
    expect: {out: {layout: coo, shape: [3], indices: [[1, 0, 1]], values: [1, 2, 4]}}
  - name: invalid-index
    inputs: {values: [1], indices: [[3]]}
    attrs: {shape: [3]}
    expect: {error: invalid_argument}
---
kernel: sparse_coo_tensor_grad
cases:
  - name: one-not-stored
    inputs:
      indices: [[1, 0, 1], [2, 2, 2]]
      out_grad: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
    expect: {values_grad: [3, 0, 3]}
