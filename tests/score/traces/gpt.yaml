# Traced from models.py gpt
# left out, no specification: randint (2), arange_tensor (1)
# models.py gpt: it was stopped after step 1
kernel: uniform
dtypes: [float32]
cases:
- name: traced-8192x768,min=-0.0258775,max=0.0258775
  count: 1
  attrs: {shape: [8192, 768], min: -0.02587745847533828, max: 0.02587745847533828, seed: 0}
- name: traced-1024x768,min=-0.0578638,max=0.0578638
  count: 1
  attrs: {shape: [1024, 768], min: -0.057863756235784464, max: 0.057863756235784464, seed: 0}
- name: traced-768x2304,min=-0.0441942,max=0.0441942
  count: 1
  attrs: {shape: [768, 2304], min: -0.04419417382415922, max: 0.04419417382415922, seed: 0}
- name: traced-768x768,min=-0.0625,max=0.0625
  count: 1
  attrs: {shape: [768, 768], min: -0.0625, max: 0.0625, seed: 0}
- name: traced-768x3072,min=-0.0395285,max=0.0395285
  count: 1
  attrs: {shape: [768, 3072], min: -0.03952847075210474, max: 0.03952847075210474, seed: 0}
- name: traced-3072x768,min=-0.0395285,max=0.0395285
  count: 1
  attrs: {shape: [3072, 768], min: -0.03952847075210474, max: 0.03952847075210474, seed: 0}
---
kernel: full
dtypes: [float32]
cases:
- name: traced-2304
  count: 3
  attrs: {shape: [2304], val: 0.0}
- name: traced-768
  count: 16
  attrs: {shape: [768], val: 0.0}
- name: traced-3072
  count: 3
  attrs: {shape: [3072], val: 0.0}
- name: traced-768,val=1
  count: 2
  attrs: {shape: [768], val: 1.0}
- name: traced-1024x1024,val=-10000
  count: 1
  attrs: {shape: [1024, 1024], val: -10000.0}
- name: traced-0d,val=1
  count: 1
  attrs: {shape: [], val: 1}
- name: traced2-1,val=1
  count: 1
  attrs: {shape: [1], val: 1.0}
- name: traced-0d,val=0.001
  count: 1
  attrs: {shape: [], val: 0.001}
- name: traced-8192x768
  count: 2
  attrs: {shape: [8192, 768], val: 0.0}
- name: traced-1,val=0.9
  count: 14
  attrs: {shape: [1], val: 0.9}
- name: traced-1,val=0.999
  count: 14
  attrs: {shape: [1], val: 0.999}
- name: traced-1024x768
  count: 2
  attrs: {shape: [1024, 768], val: 0.0}
- name: traced-768x2304
  count: 2
  attrs: {shape: [768, 2304], val: 0.0}
- name: traced-768x768
  count: 2
  attrs: {shape: [768, 768], val: 0.0}
- name: traced-768x3072
  count: 2
  attrs: {shape: [768, 3072], val: 0.0}
- name: traced-3072x768
  count: 2
  attrs: {shape: [3072, 768], val: 0.0}
---
kernel: embedding
dtypes: [float32]
cases:
- name: traced-2x1024+8192x768
  count: 1
  inputs:
    inputx: {shape: [2, 1024]}
    weight: {shape: [8192, 768]}
  attrs: {padding_idx: -1}
- name: traced-1024+1024x768
  count: 1
  inputs:
    inputx: {shape: [1024]}
    weight: {shape: [1024, 768]}
  attrs: {padding_idx: -1}
---
kernel: full
dtypes: [int64]
cases:
- name: traced-1
  count: 1
  attrs: {shape: [1], val: 0}
- name: traced-1,val=1024
  count: 1
  attrs: {shape: [1], val: 1024}
- name: traced-1,val=1
  count: 1
  attrs: {shape: [1], val: 1}
- name: traced-2x1024x1,val=-100
  count: 1
  attrs: {shape: [2, 1024, 1], val: -100}
---
kernel: add
dtypes: [float32]
cases:
- name: traced-2x1024x768+1024x768
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [1024, 768]}
- name: traced-2x1024x2304+2304
  count: 1
  inputs:
    x: {shape: [2, 1024, 2304]}
    y: {shape: [2304]}
- name: traced-2x12x1024x1024+1024x1024
  count: 1
  inputs:
    x: {shape: [2, 12, 1024, 1024]}
    y: {shape: [1024, 1024]}
- name: traced-2x1024x768+768
  count: 2
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [768]}
- name: traced-2x1024x768
  count: 2
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [2, 1024, 768]}
- name: traced-2x1024x3072+3072
  count: 1
  inputs:
    x: {shape: [2, 1024, 3072]}
    y: {shape: [3072]}
---
kernel: dropout
dtypes: [float32]
cases:
- name: traced-2x1024x768,p=0.1
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
  attrs: {p: 0.1, is_test: false, mode: upscale_in_train, seed: 0, fix_seed: false}
---
kernel: layer_norm
dtypes: [float32]
cases:
- name: traced-2x1024x768+768,begin_norm_axis=2
  count: 2
  inputs:
    x: {shape: [2, 1024, 768]}
    scale: {shape: [768]}
    bias: {shape: [768]}
  attrs: {epsilon: 1.0e-05, begin_norm_axis: 2}
---
kernel: matmul
dtypes: [float32]
cases:
- name: traced-2x1024x768+768x2304
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [768, 2304]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x12x1024x64,transpose_y=True
  count: 1
  inputs:
    x: {shape: [2, 12, 1024, 64]}
    y: {shape: [2, 12, 1024, 64]}
  attrs: {transpose_x: false, transpose_y: true}
- name: traced-2x12x1024x1024+2x12x1024x64
  count: 1
  inputs:
    x: {shape: [2, 12, 1024, 1024]}
    y: {shape: [2, 12, 1024, 64]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x1024x768+768x768
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [768, 768]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x1024x768+768x3072
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [768, 3072]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x1024x3072+3072x768
  count: 1
  inputs:
    x: {shape: [2, 1024, 3072]}
    y: {shape: [3072, 768]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x1024x768+8192x768,transpose_y=True
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [8192, 768]}
  attrs: {transpose_x: false, transpose_y: true}
---
kernel: split_with_num
dtypes: [float32]
cases:
- name: traced-2x1024x2304,num=3,axis=2
  count: 1
  inputs:
    x: {shape: [2, 1024, 2304]}
  attrs: {num: 3, axis: 2}
---
kernel: reshape
dtypes: [float32]
cases:
- name: traced-2x1024x768,shape=0x0x12x-1
  count: 3
  inputs:
    x: {shape: [2, 1024, 768]}
  attrs: {shape: [0, 0, 12, -1]}
---
kernel: transpose
dtypes: [float32]
cases:
- name: traced-2x1024x12x64,axis=0x2x1x3
  count: 3
  inputs:
    x: {shape: [2, 1024, 12, 64]}
  attrs:
    axis: [0, 2, 1, 3]
- name: traced-2x12x1024x64,axis=0x2x1x3
  count: 1
  inputs:
    x: {shape: [2, 12, 1024, 64]}
  attrs:
    axis: [0, 2, 1, 3]
---
kernel: triu
dtypes: [float32]
cases:
- name: traced-1024x1024,diagonal=1
  count: 1
  inputs:
    x: {shape: [1024, 1024]}
  attrs: {diagonal: 1}
---
kernel: scale
dtypes: [float32]
cases:
- name: traced-2x12x1024x1024,scale=0.125
  count: 2
  inputs:
    x: {shape: [2, 12, 1024, 1024]}
  attrs: {scale: 0.125, bias: 0.0, bias_after_scale: true}
---
kernel: softmax
dtypes: [float32]
cases:
- name: traced-2x12x1024x1024
  count: 1
  inputs:
    x: {shape: [2, 12, 1024, 1024]}
  attrs: {axis: -1}
---
kernel: flatten
dtypes: [float32]
cases:
- name: traced-2x1024x12x64,start_axis=2,stop_axis=3
  count: 1
  inputs:
    x: {shape: [2, 1024, 12, 64]}
  attrs: {start_axis: 2, stop_axis: 3}
---
kernel: gelu
dtypes: [float32]
cases:
- name: traced-2x1024x3072,approximate=True
  count: 1
  inputs:
    x: {shape: [2, 1024, 3072]}
  attrs: {approximate: true}
---
kernel: unsqueeze
dtypes: [int64]
cases:
- name: traced-2x1024,axes=-1
  count: 1
  inputs:
    x: {shape: [2, 1024]}
  attrs:
    axes: [-1]
---
kernel: not_equal
dtypes: [int64]
cases:
- name: traced-2x1024x1
  count: 1
  inputs:
    x: {shape: [2, 1024, 1]}
    y: {shape: [2, 1024, 1]}
---
kernel: cast
dtypes: [bool]
cases:
- name: traced-2x1024x1,out_dtype=int64
  count: 1
  inputs:
    x: {shape: [2, 1024, 1]}
  attrs: {out_dtype: int64}
---
kernel: multiply
dtypes: [int64]
cases:
- name: traced-2x1024x1
  count: 1
  inputs:
    x: {shape: [2, 1024, 1]}
    y: {shape: [2, 1024, 1]}
---
kernel: cross_entropy_with_softmax
dtypes: [float32]
cases:
- name: traced-2x1024x8192+2x1024x1
  count: 1
  inputs:
    logits: {shape: [2, 1024, 8192]}
    label: {shape: [2, 1024, 1]}
  attrs: {soft_label: false, use_softmax: true, numeric_stable_mode: true, ignore_index: -100, axis: -1}
---
kernel: mean_all
dtypes: [float32]
cases:
- name: traced-2x1024x1
  count: 1
  inputs:
    x: {shape: [2, 1024, 1]}
---
kernel: mean_all_grad
dtypes: [float32]
cases:
- name: traced-2x1024x1+0d
  count: 1
  inputs:
    x: {shape: [2, 1024, 1]}
    out_grad: {shape: []}
---
kernel: cross_entropy_with_softmax_grad
dtypes: [float32]
cases:
- name: traced-2x1024x1+2x1024x8192
  count: 1
  inputs:
    label: {shape: [2, 1024, 1]}
    softmax: {shape: [2, 1024, 8192]}
    loss_grad: {shape: [2, 1024, 1]}
  attrs: {soft_label: false, use_softmax: true, numeric_stable_mode: true, ignore_index: -100, axis: -1}
---
kernel: matmul_grad
dtypes: [float32]
cases:
- name: traced-2x1024x768+8192x768,transpose_y=True
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [8192, 768]}
    dout: {shape: [2, 1024, 8192]}
  attrs: {transpose_x: false, transpose_y: true}
- name: traced-2x1024x3072+3072x768
  count: 1
  inputs:
    x: {shape: [2, 1024, 3072]}
    y: {shape: [3072, 768]}
    dout: {shape: [2, 1024, 768]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x1024x768+768x3072
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [768, 3072]}
    dout: {shape: [2, 1024, 3072]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x1024x768+768x768
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [768, 768]}
    dout: {shape: [2, 1024, 768]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x12x1024x1024+2x12x1024x64
  count: 1
  inputs:
    x: {shape: [2, 12, 1024, 1024]}
    y: {shape: [2, 12, 1024, 64]}
    dout: {shape: [2, 12, 1024, 64]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-2x12x1024x64+2x12x1024x1024,transpose_y=True
  count: 1
  inputs:
    x: {shape: [2, 12, 1024, 64]}
    y: {shape: [2, 12, 1024, 64]}
    dout: {shape: [2, 12, 1024, 1024]}
  attrs: {transpose_x: false, transpose_y: true}
- name: traced-2x1024x768+768x2304
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [768, 2304]}
    dout: {shape: [2, 1024, 2304]}
  attrs: {transpose_x: false, transpose_y: false}
---
kernel: add_grad
dtypes: [float32]
cases:
- name: traced-2x1024x768
  count: 2
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [2, 1024, 768]}
    dout: {shape: [2, 1024, 768]}
  attrs: {axis: -1}
- name: traced-2x1024x768+768
  count: 2
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [768]}
    dout: {shape: [2, 1024, 768]}
  attrs: {axis: -1}
- name: traced-2x1024x3072+3072
  count: 1
  inputs:
    x: {shape: [2, 1024, 3072]}
    y: {shape: [3072]}
    dout: {shape: [2, 1024, 3072]}
  attrs: {axis: -1}
- name: traced-2x12x1024x1024+1024x1024,only=dx
  count: 1
  inputs:
    x: {shape: [2, 12, 1024, 1024]}
    y: {shape: [1024, 1024]}
    dout: {shape: [2, 12, 1024, 1024]}
  attrs: {axis: -1}
  outputs: [dx]
- name: traced-2x1024x2304+2304
  count: 1
  inputs:
    x: {shape: [2, 1024, 2304]}
    y: {shape: [2304]}
    dout: {shape: [2, 1024, 2304]}
  attrs: {axis: -1}
- name: traced-2x1024x768+1024x768
  count: 1
  inputs:
    x: {shape: [2, 1024, 768]}
    y: {shape: [1024, 768]}
    dout: {shape: [2, 1024, 768]}
  attrs: {axis: -1}
---
kernel: gelu_grad
dtypes: [float32]
cases:
- name: traced-2x1024x3072,approximate=True
  count: 1
  inputs:
    x: {shape: [2, 1024, 3072]}
    out_grad: {shape: [2, 1024, 3072]}
  attrs: {approximate: true}
---
kernel: layer_norm_grad
dtypes: [float32]
cases:
- name: traced-2x1024x768+768,begin_norm_axis=2
  count: 2
  inputs:
    x: {shape: [2, 1024, 768]}
    scale: {shape: [768]}
    bias: {shape: [768]}
    mean: {shape: [2, 1024]}
    variance: {shape: [2, 1024]}
    out_grad: {shape: [2, 1024, 768]}
  attrs: {epsilon: 1.0e-05, begin_norm_axis: 2}
---
kernel: flatten_grad
dtypes: [float32]
cases:
- name: traced-2x1024x12x64+2x1024x768
  count: 1
  inputs:
    x: {shape: [2, 1024, 12, 64]}
    out_grad: {shape: [2, 1024, 768]}
---
kernel: transpose_grad
dtypes: [float32]
cases:
- name: traced-2x1024x12x64,axis=0x2x1x3
  count: 1
  inputs:
    out_grad: {shape: [2, 1024, 12, 64]}
  attrs:
    axis: [0, 2, 1, 3]
- name: traced-2x12x1024x64,axis=0x2x1x3
  count: 3
  inputs:
    out_grad: {shape: [2, 12, 1024, 64]}
  attrs:
    axis: [0, 2, 1, 3]
---
kernel: softmax_grad
dtypes: [float32]
cases:
- name: traced-2x12x1024x1024
  count: 1
  inputs:
    out: {shape: [2, 12, 1024, 1024]}
    out_grad: {shape: [2, 12, 1024, 1024]}
  attrs: {axis: -1}
---
kernel: reshape_grad
dtypes: [float32]
cases:
- name: traced-2x1024x768+2x1024x12x64
  count: 3
  inputs:
    x: {shape: [2, 1024, 768]}
    out_grad: {shape: [2, 1024, 12, 64]}
---
kernel: concat
dtypes: [float32]
cases:
- name: traced-2x1024x768,axis=2
  count: 1
  inputs:
    x:
      list:
      - {shape: [2, 1024, 768]}
      - {shape: [2, 1024, 768]}
      - {shape: [2, 1024, 768]}
  attrs: {axis: 2}
---
kernel: dropout_grad
dtypes: [float32]
cases:
- name: traced-2x1024x768,p=0.1
  count: 1
  inputs:
    mask: {shape: [2, 1024, 768]}
    out_grad: {shape: [2, 1024, 768]}
  attrs: {p: 0.1, is_test: false, mode: upscale_in_train}
---
kernel: embedding_grad
dtypes: [float32]
cases:
- name: traced-2x1024+8192x768
  count: 1
  inputs:
    input: {shape: [2, 1024]}
    weight: {shape: [8192, 768]}
    out_grad: {shape: [2, 1024, 768]}
  attrs: {padding_idx: -1}
- name: traced-1024+1024x768
  count: 1
  inputs:
    input: {shape: [1024]}
    weight: {shape: [1024, 768]}
    out_grad: {shape: [1024, 768]}
  attrs: {padding_idx: -1}
---
kernel: squared_l2_norm
dtypes: [float32]
cases:
- name: traced-8192x768
  count: 1
  inputs:
    x: {shape: [8192, 768]}
- name: traced-1024x768
  count: 1
  inputs:
    x: {shape: [1024, 768]}
- name: traced-768x2304
  count: 1
  inputs:
    x: {shape: [768, 2304]}
- name: traced-2304
  count: 1
  inputs:
    x: {shape: [2304]}
- name: traced-768x768
  count: 1
  inputs:
    x: {shape: [768, 768]}
- name: traced-768
  count: 6
  inputs:
    x: {shape: [768]}
- name: traced-768x3072
  count: 1
  inputs:
    x: {shape: [768, 3072]}
- name: traced-3072
  count: 1
  inputs:
    x: {shape: [3072]}
- name: traced-3072x768
  count: 1
  inputs:
    x: {shape: [3072, 768]}
---
kernel: stack
dtypes: [float32]
cases:
- name: traced-1
  count: 1
  inputs:
    x:
      list:
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
  attrs: {axis: 0}
- name: traced-0d
  count: 1
  inputs:
    x:
      list:
      - {shape: []}
  attrs: {axis: 0}
---
kernel: sum
dtypes: [float32]
cases:
- name: traced-14x1
  count: 1
  inputs:
    x: {shape: [14, 1]}
  attrs:
    dims: []
    out_dtype: null
    keep_dim: false
- name: traced-1
  count: 1
  inputs:
    x: {shape: [1]}
  attrs:
    dims: []
    out_dtype: null
    keep_dim: false
---
kernel: sqrt
dtypes: [float32]
cases:
- name: traced-0d
  count: 1
  inputs:
    x: {shape: []}
---
kernel: maximum
dtypes: [float32]
cases:
- name: traced-0d+1
  count: 1
  inputs:
    x: {shape: []}
    y: {shape: [1]}
---
kernel: divide
dtypes: [float32]
cases:
- name: traced-1
  count: 1
  inputs:
    x: {shape: [1]}
    y: {shape: [1]}
---
kernel: multiply
dtypes: [float32]
cases:
- name: traced-8192x768+1
  count: 1
  inputs:
    x: {shape: [8192, 768]}
    y: {shape: [1]}
- name: traced-1024x768+1
  count: 1
  inputs:
    x: {shape: [1024, 768]}
    y: {shape: [1]}
- name: traced-768x2304+1
  count: 1
  inputs:
    x: {shape: [768, 2304]}
    y: {shape: [1]}
- name: traced-2304+1
  count: 1
  inputs:
    x: {shape: [2304]}
    y: {shape: [1]}
- name: traced-768x768+1
  count: 1
  inputs:
    x: {shape: [768, 768]}
    y: {shape: [1]}
- name: traced-768+1
  count: 6
  inputs:
    x: {shape: [768]}
    y: {shape: [1]}
- name: traced-768x3072+1
  count: 1
  inputs:
    x: {shape: [768, 3072]}
    y: {shape: [1]}
- name: traced-3072+1
  count: 1
  inputs:
    x: {shape: [3072]}
    y: {shape: [1]}
- name: traced-3072x768+1
  count: 1
  inputs:
    x: {shape: [3072, 768]}
    y: {shape: [1]}
---
kernel: adamw
dtypes: [float32]
cases:
- name: traced-8192x768+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [8192, 768]}
    grad: {shape: [8192, 768]}
    learning_rate: {shape: []}
    moment1: {shape: [8192, 768]}
    moment2: {shape: [8192, 768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-1024x768+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [1024, 768]}
    grad: {shape: [1024, 768]}
    learning_rate: {shape: []}
    moment1: {shape: [1024, 768]}
    moment2: {shape: [1024, 768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-768x2304+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [768, 2304]}
    grad: {shape: [768, 2304]}
    learning_rate: {shape: []}
    moment1: {shape: [768, 2304]}
    moment2: {shape: [768, 2304]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-2304+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [2304]}
    grad: {shape: [2304]}
    learning_rate: {shape: []}
    moment1: {shape: [2304]}
    moment2: {shape: [2304]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-768x768+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [768, 768]}
    grad: {shape: [768, 768]}
    learning_rate: {shape: []}
    moment1: {shape: [768, 768]}
    moment2: {shape: [768, 768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-768+0d,no=moment2_max+master_param
  count: 6
  inputs:
    param: {shape: [768]}
    grad: {shape: [768]}
    learning_rate: {shape: []}
    moment1: {shape: [768]}
    moment2: {shape: [768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-768x3072+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [768, 3072]}
    grad: {shape: [768, 3072]}
    learning_rate: {shape: []}
    moment1: {shape: [768, 3072]}
    moment2: {shape: [768, 3072]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-3072+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [3072]}
    grad: {shape: [3072]}
    learning_rate: {shape: []}
    moment1: {shape: [3072]}
    moment2: {shape: [3072]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-3072x768+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [3072, 768]}
    grad: {shape: [3072, 768]}
    learning_rate: {shape: []}
    moment1: {shape: [3072, 768]}
    moment2: {shape: [3072, 768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
