# Expected values follow from the definitions, by exact arithmetic.
kernel: relu_csr
cases:
  - name: zeros-stay-stored
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [-1, 2, 3]}}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [0, 2, 3]}}
---
kernel: relu_csr_grad
cases:
  - name: zeros-stay-stored
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [0, 2, 3]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [5, 6, -7]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 2, 1], values: [0, 6, -7]}}
