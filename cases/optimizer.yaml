# Expected values were computed by PyTorch 2.13: by the steps of torch.optim in float64, and by its unscaling in float32.
kernel: adamw
cases:
  - name: second-step
    inputs:
      param: [1, -2]
      grad: [0.5, 4]
      learning_rate: [0.125]
      moment1: [0.25, -1]
      moment2: [1, 4]
      beta1_pow: [0.25]
      beta2_pow: [0.5625]
    attrs: {beta1: 0.5, beta2: 0.75, epsilon: 0.25, coeff: 0.5}
    expect:
      param_out: [0.8987468058996544, -1.9338235294117647]
      moment1_out: [0.375, 1.5]
      moment2_out: [0.8125, 7]
      beta1_pow_out: [0.125]
      beta2_pow_out: [0.421875]
  - name: gpt2-embedding
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {param: {shape: [50257, 768]}}
  - name: llama-down
    tags: [large]
    dtypes: [bfloat16]
    inputs: {param: {shape: [11008, 4096]}, master_param: {shape: [11008, 4096]}}
    attrs: {multi_precision: true}
---
kernel: sgd
cases:
  - name: one-step
    inputs: {param: [1, -2], learning_rate: [0.25], grad: [2, 4]}
    expect: {param_out: [0.5, -3]}
  - name: invalid-no-master
    inputs: {param: {shape: [2]}, learning_rate: {shape: [1]}, grad: {shape: [2]}}
    attrs: {multi_precision: true}
    expect: {error: invalid_argument}
  - name: resnet50-last-3x3
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {param: {shape: [512, 512, 3, 3]}}
  - name: master
    dtypes: [float32]
    inputs: {param: [1], learning_rate: [0.5], grad: [1], master_param: [1.25]}
    attrs: {multi_precision: true}
    expect: {param_out: [0.75], master_param_out: [0.75]}
---
kernel: momentum
cases:
  - name: nesterov-with-decay
    inputs: {param: [1, -2], grad: [2, 4], velocity: [0.5, -1], learning_rate: [0.25]}
    attrs: {mu: 0.5, use_nesterov: true, regularization_method: l2_decay, regularization_coeff: 0.25}
    expect: {param_out: [0.125, -3.25], velocity_out: [2.5, 3]}
  - name: resnet50-last-3x3
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {param: {shape: [512, 512, 3, 3]}}
    attrs: {regularization_method: l2_decay, regularization_coeff: 0.0001}
  - name: master
    dtypes: [float32]
    inputs: {param: [1], grad: [1], velocity: [0], learning_rate: [0.5], master_param: [1.25]}
    attrs: {multi_precision: true}
    expect: {param_out: [0.75], velocity_out: [1], master_param_out: [0.75]}
  - name: rescaled
    dtypes: [float32]
    inputs: {param: [1], grad: [4], velocity: [0], learning_rate: [0.5]}
    attrs: {rescale_grad: 0.25}
    expect: {param_out: [0.5], velocity_out: [1]}
---
kernel: check_finite_and_unscale
cases:
  - name: finite
    inputs: {xs: {list: [[8, -4], [2]]}, scale: [4]}
    expect: {outs: {list: [[2, -1], [0.5]]}, found_infinite: [false]}
  - name: one-nan
    inputs: {xs: {list: [[8, -4], [.nan]]}, scale: [4]}
    expect: {found_infinite: [true]}
---
kernel: adam
cases:
  - name: second-step
    inputs:
      param: [1, -2]
      grad: [0.5, 4]
      learning_rate: [0.125]
      moment1: [0.25, -1]
      moment2: [1, 4]
      beta1_pow: [0.25]
      beta2_pow: [0.5625]
    attrs: {beta1: 0.5, beta2: 0.75, epsilon: 0.25}
    expect:
      param_out: [0.9612468058996544, -2.0588235294117645]
      moment1_out: [0.375, 1.5]
      moment2_out: [0.8125, 7]
      beta1_pow_out: [0.125]
      beta2_pow_out: [0.421875]
