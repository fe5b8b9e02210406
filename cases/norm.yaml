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
  - name: gpt2
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [4, 1024, 768]}, scale: {shape: [768]}, bias: {shape: [768]}}
    attrs: {begin_norm_axis: 2}
  - name: gpt2-amp
    tags: [large]
    dtypes: [float16]
    inputs: {x: {shape: [4, 1024, 768]}, scale: {shape: [768]}, bias: {shape: [768]}}
    input_dtypes: {scale: float32, bias: float32}
    attrs: {begin_norm_axis: 2}
  - name: llama-width
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 4096]}, scale: {shape: [4096]}, bias: {shape: [4096]}}
    attrs: {begin_norm_axis: 2}
  # Rows of a large model, and more of them than a card has multiprocessors.
  - name: many-rows-of-5120
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [300, 5120]}, scale: {shape: [5120]}, bias: {shape: [5120]}}
  - name: many-rows-of-12288
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [150, 12288]}, scale: {shape: [12288]}, bias: {shape: [12288]}}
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
  - name: gpt2
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [4, 1024, 768]}, scale: {shape: [768]}, bias: {shape: [768]}}
    attrs: {begin_norm_axis: 2}
  - name: llama-width
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 4096]}, scale: {shape: [4096]}, bias: {shape: [4096]}}
    attrs: {begin_norm_axis: 2}
  # Rows of a large model, and more of them than a card has multiprocessors.
  - name: many-rows-of-5120
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [300, 5120]}, scale: {shape: [5120]}, bias: {shape: [5120]}}
  - name: many-rows-of-12288
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [150, 12288]}, scale: {shape: [12288]}, bias: {shape: [12288]}}
---
kernel: batch_norm
cases:
  - name: training
    inputs: {x: [[1, 10], [3, 14], [8, 12]], mean: [1, 2], variance: [4, 0.75], scale: [2, -1], bias: [0, 1]}
    attrs: {momentum: 0.75, epsilon: 0.25}
    expect:
      y: [[-2.009324059869411, 2.1710800875382406], [-0.6697746866231371, -0.17108008753823944], [2.6790987464925484, 1.0000000000000004]]
      mean_out: [1.75, 4.5]
      variance_out: [5.166666666666667, 1.2291666666666667]
      saved_mean: [4, 12]
      saved_variance: [0.33488734331156855, 0.5855400437691199]
  - name: inference
    inputs: {x: [[1, 10], [3, 14], [8, 12]], mean: [1, 2], variance: [4, 0.75], scale: [2, -1], bias: [0, 1]}
    attrs: {is_test: true, epsilon: 0.25}
    expect:
      y: [[0, -7], [1.9402850002906638, -11], [6.790997501017323, -9]]
      mean_out: [1, 2]
      variance_out: [4, 0.75]
  - name: invalid-vector
    inputs: {x: {shape: [3]}, mean: {shape: [3]}, variance: {shape: [3]}}
    expect: {error: invalid_argument}
  - name: resnet50-stem
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 64, 112, 112]}, scale: {shape: [64]}, bias: {shape: [64]}}
  - name: resnet50-last
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 7, 7, 2048]}, scale: {shape: [2048]}, bias: {shape: [2048]}}
    attrs: {data_layout: NHWC}
---
kernel: batch_norm_grad
cases:
  - name: training
    inputs:
      x: [[1], [1], [1], [5]]
      scale: [3]
      bias: [0]
      saved_mean: [2]
      saved_variance: [0.5]
      y_grad: [[1], [0], [-2], [4]]
    attrs: {epsilon: 1}
    expect: {x_grad: [[1.59375], [0.09375], [-2.90625], [1.21875]], scale_grad: [6.5], bias_grad: [3]}
  - name: resnet50-stem
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 64, 112, 112]}, scale: {shape: [64]}, bias: {shape: [64]}}
  - name: resnet50-last
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 7, 7, 2048]}, scale: {shape: [2048]}, bias: {shape: [2048]}}
    attrs: {data_layout: NHWC}
  - name: trainable-in-test
    dtypes: [float32]
    inputs:
      x: [[1], [1], [1], [5]]
      mean: [0]
      variance: [3]
      scale: [3]
      bias: [0]
      saved_mean: [2]
      saved_variance: [0.5]
      y_grad: [[1], [0], [-2], [4]]
    attrs: {epsilon: 1, is_test: true, trainable_statistics: true}
    expect: {x_grad: [[1.59375], [0.09375], [-2.90625], [1.21875]], scale_grad: [6.5], bias_grad: [3]}
---
kernel: group_norm
cases:
  - name: two-groups
    inputs: {x: [[[1, 2], [6, 3], [0, 0], [-4, 8]]], scale: [1, 2, 3, -1], bias: [0, 1, 0, 2]}
    attrs: {epsilon: 0.25, groups: 2}
    expect:
      y: [[[-1.0327955589886444, -0.5163977794943222], [4.098386676965934, 1], [-0.6837634587578277, -0.6837634587578277], [3.1396057645963795, 0.4045519295650686]]]
      mean: [[3, 1.0000000000000002]]
      variance: [[3.5, 19.000000000000004]]
  - name: invalid-groups
    inputs: {x: {shape: [1, 3, 2]}}
    attrs: {groups: 2}
    expect: {error: invalid_argument}
  - name: resnet50
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 256, 56, 56]}, scale: {shape: [256]}, bias: {shape: [256]}}
    attrs: {groups: 32}
  - name: far-from-zero
    dtypes: [float32]
    inputs: {x: [[[10001, 10002]], [[10001, 10002]]]}
    attrs: {groups: 1, epsilon: 0.75}
    expect: {y: [[[-0.5, 0.5]], [[-0.5, 0.5]]], mean: [[10001.5], [10001.5]], variance: [[0.25], [0.25]]}
---
kernel: group_norm_grad
cases:
  - name: one-group
    inputs:
      x: [[[1, 1], [1, 5]]]
      scale: [2, 4]
      bias: [0, 1]
      y: [[[-1, -1], [-1, 7]]]
      mean: [[2]]
      variance: [[3]]
      d_y: [[[1, 0], [-2, 4]]]
    attrs: {epsilon: 1, groups: 1}
    expect: {d_x: [[[1.4375, 0.4375], [-3.5625, 1.6875]]], d_scale: [-0.5, 7], d_bias: [1, 2]}
  - name: resnet50
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 256, 56, 56]}, scale: {shape: [256]}, bias: {shape: [256]}}
    attrs: {groups: 32}
  - name: no-scale
    dtypes: [float32]
    inputs:
      x: [[[1, 1], [1, 5]]]
      mean: [[2]]
      variance: [[3]]
      d_y: [[[1, 0], [-2, 4]]]
      y: [[[-0.5, -0.5], [-0.5, 1.5]]]
    attrs: {epsilon: 1, groups: 1}
    expect: {d_x: [[[0.53125, 0.03125], [-0.96875, 0.40625]]]}
  - name: zero-scale
    dtypes: [float32]
    inputs:
      x: [[[1, 1], [1, 5]]]
      mean: [[2]]
      variance: [[3]]
      d_y: [[[1, 0], [-2, 4]]]
      scale: [0, 4]
      bias: [0, 1]
      y: [[[0, 0], [-1, 7]]]
    attrs: {epsilon: 1, groups: 1}
    expect: {d_x: [[[0.75, 0.75], [-3.25, 1.75]]], d_scale: [-0.5, 7], d_bias: [1, 2]}
