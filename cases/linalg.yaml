# Expected values were recorded from PHI in PaddlePaddle 3.3.1, in float64, by tests/specs/record.py.
kernel: qr
cases:
  - name: tall
    inputs: {x: [[3, 1], [4, 2], [0, 2]]}
    expect: {q: [[-0.6000000000000001, 0.15689290811054715], [-0.8, -0.11766968108291036], [0.0, -0.9805806756909201]], r: [[-5.0, -2.2], [0.0, -2.039607805437114]]}
  - name: invalid-vector
    inputs: {x: {shape: [3]}}
    expect: {error: invalid_argument}
---
kernel: cholesky
cases:
  - name: lower
    inputs: {x: [[4, 2], [2, 3]]}
    expect: {out: [[2.0, 0.0], [1.0, 1.4142135623730951]]}
  - name: upper
    inputs: {x: [[4, 2], [2, 3]]}
    attrs: {upper: true}
    expect: {out: [[2.0, 1.0], [0.0, 1.4142135623730951]]}
  - name: invalid-oblong
    inputs: {x: {shape: [2, 3]}}
    expect: {error: invalid_argument}
