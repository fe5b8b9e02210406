# Expected values were computed by PyTorch 2.13 in float64.
kernel: layer_norm
cases:
  - name: two-rows
    inputs: {x: [[1, 2, 6], [-3, 0, 0]], scale: [2, 1, 0.5], bias: [0, 1, -1]}
    attrs: {epsilon: 0.25}
    expect:
      out: [[-1.8039504672067892, 0.5490123831983027, -0.32351857479745405], [-2.6666666666666665, 1.6666666666666665, -0.6666666666666667]]
      mean: [3, -1]
      variance: [4.666666666666667, 2]
  - name: invalid-scale
    inputs: {x: [[1, 2, 6], [-3, 0, 0]], scale: [1, 2]}
    expect: {error: invalid_argument}
---
kernel: layer_norm_grad
cases:
  - name: two-rows
    inputs:
      x: [[1, 3, 3, 9], [-3, 1, 1, 1]]
      scale: [2, 1, 0.5, 1]
      bias: [0, 0, 0, 0]
      mean: [4, 0]
      variance: [8.999999999999998, 3.0000000000000004]
      out_grad: [[1, 0, 2, -1], [-1, 3, 1, 0]]
    attrs: {epsilon: 0.25}
    expect:
      x_grad: [[0.17328541905159278, -0.2710361682601836, 0.057761806350530964, 0.03998894285805987], [-0.10133945892576288, 1.0507301793881745, -0.3360203111748985, -0.6133704092875131]]
      scale_grad: [0.6777066648435437, 1.6641005886756874, -0.10289575299620002, -1.643989873053573]
      bias_grad: [0, 3, 3, -1]
