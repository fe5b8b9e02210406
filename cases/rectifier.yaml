# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: relu
cases:
  - name: both-signs
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [0, 0, 0.5, 3]}
  - name: nan-stays
    dtypes: [float32, float64]
    inputs: {x: [.nan]}
    expect: {out: [.nan]}
  - name: resnet50-stem
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 64, 112, 112]}}
---
kernel: relu_grad
cases:
  - name: zero-blocks
    inputs: {out: [0, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0, 0, -1, 0.5]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {out: [-2], dout: [.inf]}
    expect: {dx: [0]}
  - name: resnet50-stem
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {out: {shape: [16, 64, 112, 112]}}
---
kernel: relu_double_grad
cases:
  - name: by-value
    inputs: {out: [0, 0.5, 3, 6], ddx: [1, 2, -1, 0.5]}
    expect: {ddout: [0, 2, -1, 0.5]}
  - name: blocks-infinity
    dtypes: [float32, float64, float16]
    inputs: {out: [-2], ddx: [.inf]}
    expect: {ddout: [0]}
---
kernel: relu6
cases:
  - name: by-value
    inputs: {x: [-4, -3, 0.5, 7]}
    expect: {out: [0, 0, 0.5, 6]}
---
kernel: relu6_grad
cases:
  - name: by-value
    inputs: {out: [0, 0.5, 3, 6], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0, 2, -1, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {out: [-2], dout: [.inf]}
    expect: {dx: [0]}
---
kernel: leaky_relu
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.02, 0, 0.5, 3]}
---
kernel: leaky_relu_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.01, 2, -1, 0.5]}
---
kernel: leaky_relu_double_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], ddx: [1, 2, -1, 0.5]}
    expect: {ddout: [0.01, 2, -1, 0.5]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [-1.75], ddx: [-1.375]}
    # Written values get twice the bound, which would hide it. In float64: {ddout: [-0.01375]}
---
kernel: thresholded_relu
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [0, 0, 0, 3]}
  - name: infinite-operand
    dtypes: [float32, float64]
    inputs: {x: [-.inf]}
    expect: {out: [0]}
---
kernel: thresholded_relu_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0, 0, 0, 0.5]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {x: [-2], dout: [.inf]}
    expect: {dx: [0]}
---
kernel: elu
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.8646647167633873, 0, 0.5, 3]}
---
kernel: elu_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], out: [-0.8646647167633873, 0, 0.5, 3], dout: [0.5, -1, 3, 2]}
    expect: {dx: [0.06766764161830635, -1, 3, 2]}
---
kernel: elu_double_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect: {dx: [0.06766764161830635, 0, 0, 0], ddout: [0.06766764161830635, -1, 3, 2]}
  - name: exp-overflows
    dtypes: [float32, float64, float16]
    inputs: {x: [1000], dout: [1], ddx: [1]}
    expect: {dx: [0], ddout: [1]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [-1.0625], dout: [-0.75], ddx: [-1.375]}
    # Written values get twice the bound, which would hide it. In float64: {dx: [0.356390463595005], ddout: [-0.47518728479334]}
---
kernel: celu
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.8646647167633873, 0, 0.5, 3]}
---
kernel: celu_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.1353352832366127, 2, -1, 0.5]}
  - name: exp-overflows
    dtypes: [float32, float64]
    inputs: {x: [1000], dout: [1]}
    expect: {dx: [1]}
---
kernel: celu_double_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect: {dx: [0.06766764161830635, 0, 0, 0], ddout: [0.06766764161830635, -1, 3, 2]}
  - name: exp-overflows
    dtypes: [float32, float64, float16]
    inputs: {x: [1000], dout: [1], ddx: [1]}
    expect: {dx: [0], ddout: [1]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [-0.125], dout: [-2.8125], ddx: [-2.1875]}
    # Written values get twice the bound, which would hide it. In float64: {dx: [5.429424303010695], ddout: [-1.9304619744038025]}
---
kernel: selu
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-1.5201664733475926, 0, 0.5253505110740662, 3.152103066444397]}
---
kernel: selu_grad
cases:
  - name: by-value
    inputs: {out: [-1.5, 0, 0.5, 3], d_out: [1, 2, -1, 0.5]}
    expect: {d_x: [0.25809934634303033, 3.5161986926860607, -1.0507010221481323, 0.5253505110740662]}
  - name: full-precision
    dtypes: [float64]
    inputs: {out: [-1.5], d_out: [1]}
    attrs: {scale: 1.0507010221481323, alpha: 1.6732631921768188}
    expect: {d_x: [0.25809934634303033]}
---
kernel: hardtanh
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-1, 0, 0.5, 1]}
---
kernel: hardtanh_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0, 2, -1, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {x: [-2], dout: [.inf]}
    expect: {dx: [0]}
---
kernel: clip
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    attrs: {min: -1, max: 2}
    expect: {out: [-1, 0, 0.5, 2]}
---
kernel: clip_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], out_grad: [1, 2, -1, 0.5]}
    attrs: {min: -1, max: 2}
    expect: {x_grad: [0, 2, -1, 0]}
---
kernel: hardsigmoid
cases:
  - name: by-value
    inputs: {x: [-4, -3, 0.5, 7]}
    expect: {out: [0, 0, 0.5833333507180214, 1]}
---
kernel: hardsigmoid_grad
cases:
  - name: by-value
    inputs: {out: [0, 0.25, 0.5, 1], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0, 0.33333340287208557, -0.16666670143604279, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {out: [-2], dout: [.inf]}
    expect: {dx: [0]}
---
kernel: hardswish
cases:
  - name: by-value
    inputs: {x: [-4, -3, 0.5, 7]}
    expect: {out: [0, 0, 0.2916666666666667, 7]}
---
kernel: hardswish_grad
cases:
  - name: by-value
    inputs: {x: [-4, -3, 0.5, 7], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0, 0, -0.6666666666666666, 0.5]}
  - name: infinite-operand
    dtypes: [float32, float64, complex64, complex128]
    inputs: {x: [.inf], dout: [1]}
    expect: {dx: [1]}
---
kernel: hard_shrink
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-2, 0, 0.5, 3]}
---
kernel: hard_shrink_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [1, 0, -1, 0.5]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {x: [0], dout: [.inf]}
    expect: {dx: [0]}
---
kernel: softshrink
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-1.5, 0, 0, 2.5]}
  - name: infinite-operand
    dtypes: [float32, float64]
    inputs: {x: [.inf]}
    expect: {out: [.inf]}
---
kernel: softshrink_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [1, 0, 0, 0.5]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {x: [0], dout: [.inf]}
    expect: {dx: [0]}
