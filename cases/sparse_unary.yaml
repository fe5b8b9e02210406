# Expected values were computed by PyTorch 2.13 in float64, or where it lacks the kernel, by exact arithmetic.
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
---
kernel: tanh_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.46211715726000974, 0.24491866240370913, 0.6351489523872873]}
---
kernel: tanh_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.75, -1.875, 1.75]}}
---
kernel: expm1_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.3934693402873666, 0.2840254166877415, 1.1170000166126746]}
---
kernel: expm1_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.5, -2.5, 7]}}
---
kernel: log1p_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.6931471805599453, 0.22314355131420976, 0.5596157879354227]}
---
kernel: log1p_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [2, -1.6, 2.2857142857142856]}}
---
kernel: square_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.25, 0.0625, 0.5625]}}
---
kernel: square_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-1, -1, 6]}}
---
kernel: pow_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    attrs: {factor: 3}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.125, 0.015625, 0.421875]}}
---
kernel: pow_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    attrs: {factor: 3}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.75, -0.375, 6.75]}}
---
kernel: sqrt_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.25, 4, 9]}}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.5, 2, 3]}}
---
kernel: sqrt_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.25, 4, 9]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [2, -0.25, 0.2222222222222222]}}
---
kernel: leaky_relu_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-2, 0.5, 7]}}
    attrs: {alpha: 0.25}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.5, 7]}}
---
kernel: leaky_relu_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-2, 0.5, 7]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    attrs: {alpha: 0.25}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.25, -2, 4]}}
---
kernel: relu_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-2, 0.5, 7]}}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0, 0.5, 7]}}
---
kernel: relu_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0, 0.5, 6]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0, -2, 4]}}
---
kernel: relu6_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-2, 0.5, 7]}}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0, 0.5, 6]}}
---
kernel: relu6_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0, 0.5, 6]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0, -2, 0]}}
---
kernel: abs_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.5, 0.25, 0.75]}}
---
kernel: abs_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-1, -2, 4]}}
---
kernel: asin_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5235987755982989, 0.25268025514207865, 0.848062078981481]}
---
kernel: asin_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1.1547005383792517, -2.065591117977289, 6.047431568147635]}
---
kernel: asinh_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.48121182505960347, 0.24746646154726346, 0.6931471805599453]}
---
kernel: asinh_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.8944271909999159, -1.9402850002906638, 3.2]}
---
kernel: atan_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.4636476090008061, 0.24497866312686414, 0.6435011087932844]}
---
kernel: atan_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.8, -1.8823529411764706, 2.56]}
---
kernel: atanh_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5493061443340548, 0.25541281188299536, 0.9729550745276566]}
---
kernel: atanh_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1.3333333333333333, -2.1333333333333333, 9.142857142857142]}
---
kernel: sin_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.479425538604203, 0.24740395925452294, 0.6816387600233341]}
---
kernel: sin_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.8775825618903728, -1.9378248434212895, 2.9267554754952836]}
---
kernel: sinh_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5210953054937474, 0.2526123168081683, 0.82231673193583]}
---
kernel: sinh_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1.1276259652063807, -2.0628261997591464, 5.178733138707379]}
---
kernel: tan_coo
cases:
  - name: three-entries
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5463024898437905, 0.25534192122103627, 0.9315964599440725]}
---
kernel: tan_coo_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [-0.5, 0.25, 0.75]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 4]}
    expect:
      dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1.2984464104095248, -2.1303989934657, 7.471487856721311]}
---
kernel: scale_coo
cases:
  - name: stored-values-only
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    attrs: {scale: 2, bias: 1}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [3, 5, 7]}}
---
kernel: divide_scalar_coo
cases:
  - name: by-four
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    attrs: {scalar: 4}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [0.25, 0.5, 0.75]}}
---
kernel: isnan_coo
cases:
  - name: one-nan
    dtypes: [float32, float16]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, .nan, .inf]}}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [false, true, false]}}
---
kernel: cast_coo
cases:
  - name: toward-zero
    dtypes: [float32, float64]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1.5, -2.75, 0.5]}}
    attrs: {index_dtype: int32, value_dtype: int32}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, -2, 0]}}
---
kernel: cast_coo_grad
cases:
  - name: unchanged
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}
      dout: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [4, 5, 6]}
    expect: {dx: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [4, 5, 6]}}
---
kernel: full_like_coo
cases:
  - name: sevens
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [1, 2, 3]}}
    attrs: {val: 7}
    expect: {out: {layout: coo, shape: [2, 3], indices: [[0, 0, 1], [0, 1, 2]], values: [7, 7, 7]}}
---
kernel: tanh_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.46211715726000974, 0.24491866240370913, 0.6351489523872873]}
---
kernel: tanh_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.75, -1.875, 1.75]}}
---
kernel: expm1_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.3934693402873666, 0.2840254166877415, 1.1170000166126746]}
---
kernel: expm1_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.5, -2.5, 7]}}
---
kernel: log1p_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.6931471805599453, 0.22314355131420976, 0.5596157879354227]}
---
kernel: log1p_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [2, -1.6, 2.2857142857142856]}}
---
kernel: square_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.25, 0.0625, 0.5625]}}
---
kernel: square_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-1, -1, 6]}}
---
kernel: pow_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    attrs: {factor: 3}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.125, 0.015625, 0.421875]}}
---
kernel: pow_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    attrs: {factor: 3}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.75, -0.375, 6.75]}}
---
kernel: sqrt_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.25, 4, 9]}}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.5, 2, 3]}}
---
kernel: sqrt_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.25, 4, 9]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [2, -0.25, 0.2222222222222222]}}
---
kernel: leaky_relu_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-2, 0.5, 7]}}
    attrs: {alpha: 0.25}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.5, 7]}}
---
kernel: leaky_relu_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-2, 0.5, 7]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    attrs: {alpha: 0.25}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.25, -2, 4]}}
---
kernel: relu6_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-2, 0.5, 7]}}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0, 0.5, 6]}}
---
kernel: relu6_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0, 0.5, 6]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0, -2, 0]}}
---
kernel: abs_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.5, 0.25, 0.75]}}
---
kernel: abs_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-1, -2, 4]}}
---
kernel: asin_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5235987755982989, 0.25268025514207865, 0.848062078981481]}
---
kernel: asin_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1.1547005383792517, -2.065591117977289, 6.047431568147635]}
---
kernel: asinh_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.48121182505960347, 0.24746646154726346, 0.6931471805599453]}
---
kernel: asinh_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.8944271909999159, -1.9402850002906638, 3.2]}
---
kernel: atan_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.4636476090008061, 0.24497866312686414, 0.6435011087932844]}
---
kernel: atan_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.8, -1.8823529411764706, 2.56]}}
---
kernel: atanh_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5493061443340548, 0.25541281188299536, 0.9729550745276566]}
---
kernel: atanh_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1.3333333333333333, -2.1333333333333333, 9.142857142857142]}
---
kernel: sin_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.479425538604203, 0.24740395925452294, 0.6816387600233341]}
---
kernel: sin_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.8775825618903728, -1.9378248434212895, 2.9267554754952836]}
---
kernel: sinh_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5210953054937474, 0.2526123168081683, 0.82231673193583]}
---
kernel: sinh_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1.1276259652063807, -2.0628261997591464, 5.178733138707379]}
---
kernel: tan_csr
cases:
  - name: three-entries
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}}
    expect:
      out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5463024898437905, 0.25534192122103627, 0.9315964599440725]}
---
kernel: tan_csr_grad
cases:
  - name: three-entries
    inputs:
      x_or_out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [-0.5, 0.25, 0.75]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 4]}
    expect:
      dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1.2984464104095248, -2.1303989934657, 7.471487856721311]}
---
kernel: scale_csr
cases:
  - name: stored-values-only
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    attrs: {scale: 2, bias: 1}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [3, 5, 7]}}
---
kernel: divide_scalar_csr
cases:
  - name: by-four
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    attrs: {scalar: 4}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [0.25, 0.5, 0.75]}}
---
kernel: isnan_csr
cases:
  - name: one-nan
    dtypes: [float32, float16]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, .nan, .inf]}}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [false, true, false]}}
---
kernel: cast_csr
cases:
  - name: toward-zero
    dtypes: [float32, float64]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1.5, -2.75, 0.5]}}
    attrs: {index_dtype: int32, value_dtype: int32}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, -2, 0]}}
---
kernel: cast_csr_grad
cases:
  - name: unchanged
    dtypes: [float32, bfloat16, int32]
    inputs:
      x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}
      dout: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [4, 5, 6]}
    expect: {dx: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [4, 5, 6]}}
---
kernel: full_like_csr
cases:
  - name: sevens
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [1, 2, 3]}}
    attrs: {val: 7}
    expect: {out: {shape: [2, 3], crows: [0, 2, 3], cols: [0, 1, 2], values: [7, 7, 7]}}
---
kernel: full_like_coo
cases:
  - {name: complex-scalar, dtypes: [complex64, complex128], attrs: {val: 1.5-0.5j}}
