# Expected values were computed by PyTorch 2.13 in float64.
kernel: softmax
cases:
  - name: large-and-masked
    inputs: {x: [[1, 2, 3], [1000, 1000, -inf]]}
    expect: {out: [[0.09003057317038045, 0.2447284710547976, 0.6652409557748218], [0.5, 0.5, 0]]}
  - name: columns
    inputs: {x: [[0.25, 0.75], [0.5, 0.5]]}
    attrs: {axis: 0}
    expect: {out: [[0.4378234991142019, 0.5621765008857981], [0.5621765008857981, 0.4378234991142019]]}
  - name: invalid-axis
    inputs: {x: [[0.25, 0.75], [0.5, 0.5]]}
    attrs: {axis: 2}
    expect: {error: invalid_argument}
  - name: rounds-once
    dtypes: [float16, bfloat16]
    inputs: {x: [[2.9375, 2.5], [2.4375, 0.5]]}
    attrs: {axis: 0}
    # Written values get twice the bound, which would hide it. In float64: {out: [[0.6224593312018546, 0.8807970779778823], [0.37754066879814546, 0.11920292202211755]]}
---
kernel: softmax_grad
cases:
  - name: rows
    inputs: {out: [[0.25, 0.75], [0.5, 0.5]], out_grad: [[1, 3], [2, -2]]}
    expect: {x_grad: [[-0.375, 0.375], [1, -1]]}
