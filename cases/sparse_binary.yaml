# Expected values were computed by PyTorch 2.13 in float64, or where it lacks the kernel, by exact arithmetic.
kernel: add_coo_coo
cases:
  - name: one-entry-cancels
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      y: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [-1, 4, 5]}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1, 1], [0, 1, 0, 2]], values: [0, 6, 5, 3]}}
  - name: invalid-shapes
    inputs: {x: {shape: [2, 3]}, y: {shape: [3, 2]}}
    expect: {error: invalid_argument}
---
kernel: add_coo_coo_grad
cases:
  - name: two-patterns
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      y: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [-1, 4, 5]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1, 1], [0, 1, 0, 2]], values: [2, 4, 10, -6]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [2, 4, -6]}
      dy: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [2, 4, 10]}
---
kernel: subtract_coo_coo
cases:
  - name: two-patterns
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      y: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [-1, 4, 5]}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1, 1], [0, 1, 0, 2]], values: [2, -2, -5, 3]}}
---
kernel: subtract_coo_coo_grad
cases:
  - name: two-patterns
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      y: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [-1, 4, 5]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1, 1], [0, 1, 0, 2]], values: [2, 4, 10, -6]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [2, 4, -6]}
      dy: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [-2, -4, -10]}
---
kernel: multiply_coo_coo
cases:
  - name: two-patterns
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      y: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [-1, 4, 5]}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [-1, 8, 0]}}
  - name: invalid-uncoalesced
    inputs:
      x: {layout: coo, shape: [3], indices: [[1, 0, 1]], values: [1, 2, 4]}
      y: {layout: coo, shape: [3], indices: [[1, 0, 1]], values: [1, 2, 4]}
    expect: {error: invalid_argument}
---
kernel: multiply_coo_coo_grad
cases:
  - name: two-patterns
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      y: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [-1, 4, 5]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1, 1], [0, 1, 0, 2]], values: [2, 4, 10, -6]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-2, 16, 0]}
      dy: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 0]], values: [2, 8, 0]}
---
kernel: divide_coo_coo
cases:
  - name: full-divisor
    inputs:
      x: {layout: coo, shape: [1, 3], indices: [[0, 0], [0, 1]], values: [4, 8]}
      y: {layout: coo, shape: [1, 3], indices: [[0, 0, 0], [0, 1, 2]], values: [-1, 2, 5]}
    expect: {out: [[-4, 4, 0]]}
---
kernel: divide_coo_coo_grad
cases:
  - name: full-divisor
    inputs:
      x: {layout: coo, shape: [1, 3], indices: [[0, 0], [0, 1]], values: [4, 8]}
      y: {layout: coo, shape: [1, 3], indices: [[0, 0, 0], [0, 1, 2]], values: [-1, 2, 5]}
      out: {layout: coo, shape: [1, 3], indices: [[0, 0, 0], [0, 1, 2]], values: [-4, 4, 0]}
      dout: {layout: coo, shape: [1, 3], indices: [[0, 0, 0], [0, 1, 2]], values: [3, 4, 5]}
    expect:
      dx: {layout: coo, shape: [1, 3], indices: [[0, 0], [0, 1]], values: [-3, 2]}
      dy: {layout: coo, shape: [1, 3], indices: [[0, 0, 0], [0, 1, 2]], values: [-12, -8, 0]}
---
kernel: add_csr_csr
cases:
  - name: one-entry-cancels
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      y: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [-1, 4, 5]}
    expect: {out: {shape: [2, 3], crows: [0, 2, 4], cols: [0, 1, 0, 2], values: [0, 6, 5, 3]}}
  - name: invalid-shapes
    inputs: {x: {shape: [2, 3]}, y: {shape: [3, 2]}}
    expect: {error: invalid_argument}
---
kernel: add_csr_csr_grad
cases:
  - name: two-patterns
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      y: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [-1, 4, 5]}
      dout: {shape: [2, 3], crows: [0, 2, 4], cols: [0, 1, 0, 2], values: [2, 4, 10, -6]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [2, 4, -6]}
      dy: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [2, 4, 10]}
---
kernel: subtract_csr_csr
cases:
  - name: two-patterns
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      y: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [-1, 4, 5]}
    expect: {out: {shape: [2, 3], crows: [0, 2, 4], cols: [0, 1, 0, 2], values: [2, -2, -5, 3]}}
---
kernel: subtract_csr_csr_grad
cases:
  - name: two-patterns
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      y: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [-1, 4, 5]}
      dout: {shape: [2, 3], crows: [0, 2, 4], cols: [0, 1, 0, 2], values: [2, 4, 10, -6]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [2, 4, -6]}
      dy: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [-2, -4, -10]}
---
kernel: multiply_csr_csr
cases:
  - name: two-patterns
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      y: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [-1, 4, 5]}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [-1, 8, 0]}}
---
kernel: multiply_csr_csr_grad
cases:
  - name: two-patterns
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      y: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [-1, 4, 5]}
      dout: {shape: [2, 3], crows: [0, 2, 4], cols: [0, 1, 0, 2], values: [2, 4, 10, -6]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-2, 16, 0]}
      dy: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 0], values: [2, 8, 0]}
---
kernel: divide_csr_csr
cases:
  - name: full-divisor
    inputs:
      x: {shape: [1, 3], crows: [0, 2], cols: [0, 1], values: [4, 8]}
      y: {shape: [1, 3], crows: [0, 3], cols: [0, 1, 2], values: [-1, 2, 5]}
    expect: {out: [[-4, 4, 0]]}
---
kernel: divide_csr_csr_grad
cases:
  - name: full-divisor
    inputs:
      x: {shape: [1, 3], crows: [0, 2], cols: [0, 1], values: [4, 8]}
      y: {shape: [1, 3], crows: [0, 3], cols: [0, 1, 2], values: [-1, 2, 5]}
      out: {shape: [1, 3], crows: [0, 3], cols: [0, 1, 2], values: [-4, 4, 0]}
      dout: {shape: [1, 3], crows: [0, 3], cols: [0, 1, 2], values: [3, 4, 5]}
    expect:
      dx: {shape: [1, 3], crows: [0, 2], cols: [0, 1], values: [-3, 2]}
      dy: {shape: [1, 3], crows: [0, 3], cols: [0, 1, 2], values: [-12, -8, 0]}
---
kernel: add_coo_dense
cases:
  - name: bias
    inputs: {x: {layout: coo, shape: [3, 2], indices: [[0, 2]], values: [[1, 2], [3, 4]]}, y: [10, 20]}
    expect: {out: {layout: coo, shape: [3, 2], indices: [[0, 2]], values: [[11, 22], [13, 24]]}}
---
kernel: add_coo_dense_grad
cases:
  - name: bias
    inputs:
      x: {layout: coo, shape: [3, 2], indices: [[0, 2]], values: [[1, 2], [3, 4]]}
      y: [0, 0]
      dout: {layout: coo, shape: [3, 2], indices: [[0, 2]], values: [[1, 2], [3, 4]]}
    expect: {dx: {layout: coo, shape: [3, 2], indices: [[0, 2]], values: [[1, 2], [3, 4]]}, dy: [4, 6]}
