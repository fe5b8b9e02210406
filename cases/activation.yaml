# Expected values were computed by PyTorch 2.13 in float64.
kernel: gelu
cases:
  - name: exact
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.04550026389635842, 0, 0.34573123063700656, 2.99595030590511]}
  - name: tanh-form
    inputs: {x: [-2, 0, 0.5, 3]}
    attrs: {approximate: true}
    expect: {out: [-0.04540230591222494, 0, 0.34571400982514394, 2.996362607918227]}
---
kernel: gelu_grad
cases:
  - name: exact
    inputs: {x: [-2, 0, 0.5, 3], out_grad: [1, 2, -1, 0.5]}
    expect: {x_grad: [-0.08523180107819692, 1, -0.8674951246561629, 0.505972823602092]}
  - name: tanh-form
    inputs: {x: [-2, 0, 0.5, 3], out_grad: [1, 2, -1, 0.5]}
    attrs: {approximate: true}
    expect: {x_grad: [-0.0860992566236183, 1, -0.8673699035346424, 0.5057920833154848]}
---
kernel: relu
cases:
  - name: both-signs
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [0, 0, 0.5, 3]}
---
kernel: relu_grad
cases:
  - name: zero-blocks
    inputs: {out: [0, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0, 0, -1, 0.5]}
---
kernel: tanh
cases:
  - name: both-signs
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.9640275800758169, 0, 0.46211715726000974, 0.9950547536867305]}
---
kernel: tanh_grad
cases:
  - name: from-out
    inputs: {out: [-0.5, 0, 0.75], dout: [2, 1, -4]}
    expect: {dx: [1.5, 1, -1.75]}
---
kernel: tanh_double_grad
cases:
  - name: from-out
    inputs: {out: [-0.5, 0, 0.75], dout: [2, 1, -4], ddx: [1, 3, 0.5]}
    expect: {dout_new: [2, 0, 3], ddout: [0.75, 3, 0.21875]}
