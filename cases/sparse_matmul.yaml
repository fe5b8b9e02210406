# Expected values were computed by PyTorch 2.13 in float64.
kernel: mv_coo
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU kernel of 'sparse.mv' now."}
  paddle: *phi
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}, vec: [1, -1, 2]}
    expect: {out: [-1, 6]}
  - name: invalid-vector
    inputs: {x: {shape: [2, 3]}, vec: {shape: [2]}}
    expect: {error: invalid_argument}
---
kernel: mv_coo_grad
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.mv' now."}
  paddle: *phi
cases:
  - name: three-entries
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      vec: [1, -1, 2]
      dout: [2, 3]
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [2, -2, 6]}, dvec: [2, 4, 9]}
---
kernel: mv_csr
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU kernel of 'sparse.mv' now."}
  paddle: *phi
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}, vec: [1, -1, 2]}
    expect: {out: [-1, 6]}
  - name: invalid-vector
    inputs: {x: {shape: [2, 3]}, vec: {shape: [2]}}
    expect: {error: invalid_argument}
---
kernel: mv_csr_grad
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.mv' now."}
  paddle: *phi
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}, vec: [1, -1, 2], dout: [2, 3]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [2, -2, 6]}, dvec: [2, 4, 9]}
---
kernel: matmul_csr_dense
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU kernel of 'sparse.matmul' now."}
  paddle: *phi
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}, y: [[1, 2], [0, -1], [3, 1]]}
    expect: {out: [[1, 0], [9, 3]]}
---
kernel: matmul_csr_dense_grad
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.matmul' now."}
  paddle: *phi
cases:
  - name: three-entries
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      y: [[1, 2], [0, -1], [3, 1]]
      dout: [[1, 2], [-1, 3]]
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [5, -2, 0]}, dy: [[1, 2], [2, 4], [-3, 9]]}
---
kernel: masked_matmul_csr
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU kernel of 'sparse.masked_matmul' now."}
  paddle: *phi
cases:
  - name: three-entries
    inputs:
      x: [[1, 2], [-1, 3]]
      y: [[2, 4, 0], [10, 0, -6]]
      mask: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [22, 4, -18]}}
---
kernel: masked_matmul_csr_grad
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.masked_matmul' now."}
  paddle: *phi
cases:
  - name: three-entries
    inputs:
      x: [[1, 2], [-1, 3]]
      y: [[2, 4, 0], [10, 0, -6]]
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
    expect: {dx: [[10, 10], [0, -18]], dy: [[1, 2, -3], [2, 4, 9]]}
