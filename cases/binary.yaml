# Expected values follow from the definitions, by exact arithmetic.
kernel: maximum
cases:
  - name: row
    inputs: {x: [[1, 5], [3, 2]], y: [3, 4]}
    expect: {out: [[3, 5], [3, 4]]}
---
kernel: maximum_grad
cases:
  - name: tie-is-halved
    inputs: {x: [[1, 5], [3, 2]], y: [3, 4], dout: [[1, 3], [4, 8]]}
    expect: {dx: [[0, 3], [2, 0]], dy: [3, 8]}
