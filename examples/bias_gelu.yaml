# Expected values were computed by mpmath, to 30 digits.
kernel: bias_gelu
cases:
  - name: two-rows
    inputs: {x: [[-2, 1], [0, 3]], bias: [1, -1]}
    expect: {out: [[-0.15865525393145705, 0], [0.84134474606854295, 1.9544997361036416]]}
  - name: bias-too-long
    inputs: {x: {shape: [2, 2]}, bias: {shape: [3]}}
    expect: {error: invalid_argument}
---
kernel: bias_gelu_grad
cases:
  - name: two-rows
    inputs: {x: [[-2, 1], [0, 3]], bias: [1, -1], dout: [[1, 1], [1, 1]]}
    expect:
      dx: [[-0.083315470587686298, 0.5], [1.0833154705876863, 1.0852318010781969]]
      dbias: [1, 1.5852318010781969]
