# Defects of PyTorch 2.13.0 on the CPU. `phi-run defects` prints them with their scripts.

# NaN, infinity and overflow
- kernel: [add, add_double_grad, subtract, multiply_double_grad]
  dtype: complex*
  when: any.has_nan or any.has_inf
  cause: values
  output: [ddout, out]
  error: nan
  reason: an infinity or a NaN in one part of a complex term makes the other part NaN
  script: scripts/torch_not_finite.py#complex-add
  reach: public
- kernel: [gather_grad, index_select_grad]
  dtype: complex*
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  reason: an infinity or a NaN in one part of a complex term makes the other part NaN
  script: scripts/torch_not_finite.py#complex-accumulate
  reach: public
- kernel: embedding_grad
  dtype: complex*
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  reason: an infinity or a NaN in one part of a complex term makes the other part NaN
  script: scripts/torch_not_finite.py#complex-embedding-grad
  reach: private
- kernel: [add_coo_coo, subtract_coo_coo, add_csr_csr, subtract_csr_csr, coo_to_dense, csr_to_dense]
  dtype: complex*
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  reason: an infinity or a NaN in one part of a complex term makes the other part NaN
  script: scripts/torch_not_finite.py#complex-sparse-add
  reach: public
- kernel: [coo_to_dense_grad, mask_as_coo, mask_as_coo_grad, mask_as_csr, mask_as_csr_grad]
  dtype: complex*
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  reason: an infinity or a NaN in one part of a complex term makes the other part NaN
  script: scripts/torch_not_finite.py#complex-mask
  reach: public
- kernel: [coo_to_dense_grad, mask_as_coo, mask_as_csr]
  dtype: complex*
  when: any.has_minus_zero
  cause: values
  error: 0
  reason: a complex part that is -0 becomes 0
  script: scripts/torch_not_finite.py#complex-mask
  reach: public
- kernel: addmm_coo_dense
  when: x.nnz == 0 and beta == 0 and (input.has_nan or input.has_inf)
  cause: values
  error: nan
  reason: with no entries and a beta of 0, the NaNs of input leak
  script: scripts/torch_not_finite.py#addmm-beta-0
  reach: public
- kernel: copysign_grad
  when: x.has_zero and (any.has_nan or any.has_inf)
  cause: values
  output: x_grad
  error: nan
  reason: at 0, an infinity or a NaN in dout leaks
  script: scripts/torch_not_finite.py#copysign-grad
  reach: public
- kernel: elementwise_pow_grad
  when: any.has_zero and (any.has_nan or any.has_inf)
  cause: values
  output: dy
  error: nan
  reason: at 0, an infinity or a NaN in dout leaks
  script: scripts/torch_not_finite.py#pow-grad
  reach: public
- kernel: [sinh_coo, sinh_csr, sinh, cosh]
  dtype: [bfloat16, float32, float64]
  when: x.largest > 88
  cause: values
  error: inf
  reason: it overflows where exp does, before the result would
  script: scripts/torch_not_finite.py#sinh-overflow
  reach: public
- kernel: lgamma
  dtype: [bfloat16, float32]
  when: x.max > 4e36
  cause: values
  error: inf
  reason: it overflows just before the result would
  script: scripts/torch_not_finite.py#lgamma-overflow
  reach: public
- kernel: remainder
  dtype: [bfloat16, float32, float64]
  when: x.largest / y.smallest > 3e38
  cause: values
  error: nan
  reason: it gives NaN where x/y overflows
  script: scripts/torch_not_finite.py#remainder-overflow
  reach: public
- kernel: [log1p, log1p_coo, log1p_csr]
  dtype: complex*
  when: x.has_subnormal
  cause: values
  error: nan
  reason: subnormal parts give NaN
  script: scripts/torch_not_finite.py#log1p-subnormal
  reach: public
- kernel: "*conv2d*"
  dtype: bfloat16
  when: any.has_subnormal
  cause: values
  error: [100, zeros]
  flaky: true
  reason: on a CPU with bfloat16 instructions, subnormals are flushed
  script: scripts/torch_not_finite.py#conv-subnormal
  reach: public
- kernel: "*conv2d*"
  dtype: bfloat16
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  flaky: true
  reason: on a CPU with bfloat16 instructions, an infinity makes NaN in windows that do not hold it
  script: scripts/torch_not_finite.py#conv-infinity
  reach: public

# Lost precision
- kernel: addmm_coo_dense
  dtype: "*float16"
  cause: values
  error: 10
  reason: the sum is rounded to the dtype after every term
  script: scripts/torch_precision.py#addmm-half
  reach: public
- kernel: addmm_coo_dense
  dtype: float16
  when: any.has_huge or any.has_inf or any.has_nan
  cause: values
  error: [finite, inf, nan]
  reason: the sum is rounded to the dtype after every term
  script: scripts/torch_precision.py#addmm-half
  reach: public
- kernel: rsqrt
  dtype: "*float16"
  cause: values
  error: 0.02
  reason: each step is rounded to the dtype
  script: scripts/torch_precision.py#rsqrt-half
  reach: public
- kernel: floor_divide
  dtype: "*float16"
  cause: values
  error: 0.05
  reason: each step is rounded to the dtype
  script: scripts/torch_precision.py#floor-divide-half
  reach: public
- kernel: prod
  dtype: "*float16"
  cause: values
  error: 2
  reason: each step is rounded to the dtype
  script: scripts/torch_precision.py#prod-half
  reach: public
- kernel: prod
  dtype: float16
  case: "times-10-127x5,dims=-1"
  cause: values
  error: inf
  reason: each step is rounded to the dtype
  script: scripts/torch_precision.py#prod-half
  reach: public
- kernel: prod
  dtype: float16
  when: any.has_huge or any.has_inf or any.has_nan
  cause: values
  error: [2, inf, nan]
  reason: each step is rounded to the dtype
  script: scripts/torch_precision.py#prod-half
  reach: public
- kernel: sigmoid_grad
  dtype: float16
  cause: values
  error: 0.005
  reason: each step is rounded to the dtype
  script: scripts/torch_precision.py#sigmoid-grad-half
  reach: public
- kernel: sigmoid_grad
  dtype: float16
  when: any.has_subnormal or any.has_huge or any.has_inf or any.has_nan
  cause: values
  error: 1
  reason: each step is rounded to the dtype
  script: scripts/torch_precision.py#sigmoid-grad-half
  reach: public
- kernel: [pow, pow_coo, pow_csr]
  dtype: "*float16"
  cause: values
  error: 0.2
  reason: factor, or each step of a whole power, is rounded to the dtype
  script: scripts/torch_precision.py#pow-half
  reach: public
- kernel: softmax
  dtype: "*float16"
  when: axis % x.rank != x.rank - 1
  cause: values
  error: 0.02
  reason: on any axis but the last, it is off by more than a rounding
  script: scripts/torch_precision.py#softmax-half
  reach: public
- kernel: log_softmax
  dtype: "*float16"
  when: x.rank == 0 or axis % x.rank == x.rank - 1
  cause: values
  error: 0.02
  reason: along the last axis, the sum and its logarithm are rounded to the dtype
  script: scripts/torch_precision.py#log-softmax-half
  reach: public
- kernel: dropout
  dtype: "*float16"
  when: 0 < p < 1
  cause: values
  output: out
  error: 0.02
  reason: 1/(1 - p) is rounded to the dtype before the product
  script: scripts/torch_precision.py#dropout-half
  reach: public
- kernel: embedding_grad
  dtype: "*float16"
  when: input.has_repeats
  cause: values
  error: 2
  reason: repeated ids are summed in the dtype itself
  script: scripts/torch_precision.py#embedding-grad-half
  reach: public
- kernel: embedding_grad
  dtype: "*float16"
  case: rounds-once
  cause: values
  error: zeros
  reason: repeated ids are summed in the dtype itself
  script: scripts/torch_precision.py#embedding-grad-half
  reach: public
- kernel: pool2d_grad
  dtype: "*float16"
  cause: values
  error: 1
  reason: overlapping windows are summed in the dtype itself
  script: scripts/torch_precision.py#pool-grad-half
  reach: public
- kernel: pool2d_grad
  dtype: "*float16"
  case: ["half-overflow-2x4x2x8,kernel_size=3x3,strides=2x2,paddings=1x1,data_format=NHWC,pooling_type=avg,adaptive=True,in=dout", rounds-once]
  cause: values
  error: [inf, zeros]
  reason: overlapping windows are summed in the dtype itself
  script: scripts/torch_precision.py#pool-grad-half
  reach: public
- kernel: layer_norm_grad
  dtype: "*float16"
  cause: values
  output: [bias_grad, scale_grad]
  error: 20
  reason: scale_grad and bias_grad are summed in the dtype itself
  script: scripts/torch_precision.py#layer-norm-grad-half
  reach: public
- kernel: layer_norm_grad
  dtype: float16
  when: out_grad.has_huge
  cause: values
  output: [bias_grad, scale_grad]
  error: [inf, nan]
  reason: scale_grad and bias_grad are summed in the dtype itself
  script: scripts/torch_precision.py#layer-norm-grad-half
  reach: public
- kernel: erf
  dtype: "*float16"
  when: x.smallest < 0.1
  cause: values
  error: 0.5
  reason: near 0 it has only absolute accuracy
  script: scripts/torch_precision.py#erf-near-zero
  reach: public
- kernel: digamma_grad
  dtype: float64
  cause: values
  error: 1.0e-09
  reason: it is right to only nine digits
  script: scripts/torch_precision.py#trigamma-float64
  reach: public
- kernel: digamma_grad
  dtype: float32
  when: x.min < -1 and (any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan)
  cause: values
  error: 20000
  reason: far below 0 it can be wholly wrong
  script: scripts/torch_precision.py#trigamma-negative
  reach: public
- kernel: [conv2d_grad, depthwise_conv2d_grad]
  dtype: "*float16"
  cause: values
  error: 5
  flaky: true
  reason: on a CPU without instructions for the dtype, it sums in the dtype itself
  script: scripts/torch_precision.py#conv-grad-half
  reach: public
- kernel: [conv2d_grad, depthwise_conv2d_grad]
  dtype: "*float16"
  when: any.has_huge or any.has_inf or any.has_nan
  cause: values
  error: [finite, inf, nan]
  flaky: true
  reason: on a CPU without instructions for the dtype, it sums in the dtype itself
  script: scripts/torch_precision.py#conv-grad-half
  reach: public
- kernel: batch_norm_grad
  when: call.strided and not scale.absent
  cause: values
  output: x_grad
  reason: with channels last, a scale that is not contiguous is read as if it were
  script: scripts/torch_precision.py#batch-norm-grad-strided
  reach: public
- kernel: batch_norm_grad
  dtype: "*float16"
  cause: values
  output: [bias_grad, x_grad]
  error: 0.2
  reason: with channels last, its sums are rounded to the dtype
  script: scripts/torch_precision.py#batch-norm-grad-half
  reach: public
- kernel: batch_norm_grad
  dtype: "*float16"
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  output: x_grad
  error: [200, inf]
  reason: with channels last, its sums are rounded to the dtype
  script: scripts/torch_precision.py#batch-norm-grad-half
  reach: public
- kernel: [group_norm, group_norm_grad]
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  output: [d_scale, d_x, y]
  error: 1.0e+18
  reason: with channels last, the variance cancels where the mean is far from 0
  script: scripts/torch_precision.py#group-norm-cancels
  reach: public

# Attention
- kernel: [flash_attn, flash_attn_qkvpacked, flash_attn_unpadded]
  when: any.has_nan and attn_mask.absent
  cause: values
  output: out
  error: finite
  reason: with few keys and no mask, a query whose scores are all NaN gives zeros
  script: scripts/torch_attention.py#nan-becomes-zero
  reach: public
- kernel: masked_multihead_attention
  when: src_mask.absent and (any.has_nan or (any.has_inf and rotary_emb_dims > 0))
  cause: values
  output: out
  error: finite
  reason: with few keys and no mask, a query whose scores are all NaN gives zeros
  script: scripts/torch_attention.py#nan-becomes-zero
  reach: public
- kernel: block_multihead_attention
  when: (mask.absent or tgt_mask.absent) and (any.has_nan or (any.has_inf and not rope_emb.absent))
  cause: values
  output: fmha_out
  error: finite
  reason: with few keys and no mask, a query whose scores are all NaN gives zeros
  script: scripts/torch_attention.py#nan-becomes-zero
  reach: public
- kernel: variable_length_memory_efficient_attention
  when: any.has_nan and mask.absent
  cause: values
  output: output
  error: finite
  reason: with few keys and no mask, a query whose scores are all NaN gives zeros
  script: scripts/torch_attention.py#nan-becomes-zero
  reach: public
- kernel: [flash_attn_unpadded, flash_attn_unpadded_grad]
  when: cu_seqlens_k.has_repeats and (any.has_nan or any.has_inf or any.has_huge)
  cause: values
  output: [out, dq]
  error: nan
  reason: with no keys, large or infinite numbers in q or dout make the whole result NaN
  script: scripts/torch_attention.py#no-keys
  reach: public
- kernel: ["flash*_grad"]
  dtype: "*float16"
  when: q.size > 16384 or qkv.size > 16384
  cause: values
  output: [dk, dv, dqkv]
  error: 0.25
  reason: dk and dv are summed over the tiles of queries, and over the heads of a group, in half precision
  script: scripts/torch_attention.py#half-sums
  reach: public
- kernel: variable_length_memory_efficient_attention
  when: kv_seq_lens.has_zero and (any.has_nan or any.has_inf or any.has_huge)
  cause: values
  output: output
  error: nan
  reason: with no keys, large or infinite numbers in q or dout make the whole result NaN
  script: scripts/torch_attention.py#no-keys
  reach: public

# Sparse kernels
- kernel: softmax_coo*
  when: any.size == 0 and any.dense_dims > 0
  cause: structure
  reason: where a dense dim is empty, the entries are dropped
  script: scripts/torch_sparse.py#softmax-empty-dense-dim
  reach: public
- kernel: softmax_coo*
  when: any.size > 2**36
  skip: true
  reason: its time and memory follow the rows, and not the entries
  script: scripts/torch_sparse.py#softmax-vast
  reach: public
