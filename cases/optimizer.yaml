# Expected values were computed by torch.optim.AdamW of PyTorch 2.13 in float64.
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
