# The rows of `phi-run bench --suite llm`: a 7B model's widths, 4,096 and 11,008, with 8 experts of which a token takes 2.
# `decode` is one token of each of 8 sequences, or of as many as its name says.
kernel: rms_norm
dtypes: [float32, bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [1024, 4096]}, scale: {shape: [4096]}}, attrs: {normalized_shape: [4096]}}
  - {name: decode, inputs: {x: {shape: [8, 4096]}, scale: {shape: [4096]}}, attrs: {normalized_shape: [4096]}}
---
kernel: rms_norm_grad
dtypes: [float32, bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [1024, 4096]}, scale: {shape: [4096]}}, attrs: {normalized_shape: [4096]}}
---
kernel: fused_rms_norm_quant
dtypes: [float32, bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [1024, 4096]}, residual: {shape: [1024, 4096]}}}
  - {name: decode, inputs: {x: {shape: [8, 4096]}, residual: {shape: [8, 4096]}}}
---
kernel: fused_bias_residual_layernorm
dtypes: [float32, bfloat16]
cases:
  - name: prefill
    inputs:
      x: {shape: [1024, 4096]}
      bias: {shape: [4096]}
      residual: {shape: [1024, 4096]}
      norm_weight: {shape: [4096]}
      norm_bias: {shape: [4096]}
  - name: decode
    inputs:
      x: {shape: [8, 4096]}
      bias: {shape: [4096]}
      residual: {shape: [8, 4096]}
      norm_weight: {shape: [4096]}
      norm_bias: {shape: [4096]}
---
kernel: fused_rotary_position_embedding
dtypes: [float32, bfloat16]
cases:
  - name: prefill
    inputs:
      q: {shape: [1, 1024, 32, 128]}
      k: {shape: [1, 1024, 8, 128]}
      sin: {shape: [1024, 128]}
      cos: {shape: [1024, 128]}
    attrs: {use_neox_rotary_style: false}
  - name: prefill-neighbours
    inputs:
      q: {shape: [1, 1024, 32, 128]}
      k: {shape: [1, 1024, 8, 128]}
      sin: {shape: [1024, 128]}
      cos: {shape: [1024, 128]}
  - name: decode
    inputs:
      q: {shape: [8, 1, 32, 128]}
      k: {shape: [8, 1, 8, 128]}
      sin: {shape: [4096, 128]}
      cos: {shape: [4096, 128]}
      position_ids: {shape: [8, 1]}
    attrs: {use_neox_rotary_style: false}
---
kernel: fused_rotary_position_embedding_grad
dtypes: [float32, bfloat16]
cases:
  - name: prefill
    inputs:
      dout_q: {shape: [1, 1024, 32, 128]}
      dout_k: {shape: [1, 1024, 8, 128]}
      sin: {shape: [1024, 128]}
      cos: {shape: [1024, 128]}
    attrs: {use_neox_rotary_style: false}
  - name: prefill-neighbours
    inputs:
      dout_q: {shape: [1, 1024, 32, 128]}
      dout_k: {shape: [1, 1024, 8, 128]}
      sin: {shape: [1024, 128]}
      cos: {shape: [1024, 128]}
---
kernel: fused_bias_act
dtypes: [float32, bfloat16]
cases:
  - {name: prefill-swiglu, inputs: {x: {shape: [256, 22016]}, bias: {shape: [22016]}}, attrs: {act_method: swiglu}}
  - {name: prefill-gelu, inputs: {x: {shape: [256, 16384]}, bias: {shape: [16384]}}, attrs: {act_method: gelu}}
  - {name: decode-swiglu, inputs: {x: {shape: [8, 22016]}, bias: {shape: [22016]}}, attrs: {act_method: swiglu}}
---
kernel: fused_dropout_add
dtypes: [float32, bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [1024, 4096]}}, attrs: {p: 0.1}}
---
kernel: fused_dropout_add_grad
dtypes: [float32, bfloat16]
cases:
  - {name: prefill, inputs: {out_grad: {shape: [1024, 4096]}}, attrs: {p: 0.1}}
---
kernel: fused_gemm_epilogue
dtypes: [float32, bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [128, 4096]}, y: {shape: [4096, 4096]}}, attrs: {activation: gelu}}
  - {name: decode, inputs: {x: {shape: [8, 4096]}, y: {shape: [4096, 4096]}}, attrs: {activation: gelu}}
---
kernel: fused_gemm_epilogue_grad
dtypes: [float32, bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [128, 4096]}, y: {shape: [4096, 4096]}}}
---
kernel: fused_linear_param_grad_add
dtypes: [float32, bfloat16]
cases:
  - name: prefill
    inputs:
      x: {shape: [128, 4096]}
      dout: {shape: [128, 4096]}
      dweight: {shape: [4096, 4096]}
      dbias: {shape: [4096]}
---
kernel: weight_only_linear
dtypes: [bfloat16]
cases:
  - {name: prefill-int8, inputs: {x: {shape: [128, 4096]}, weight: {shape: [4096, 4096]}}, attrs: {weight_dtype: int8}}
  - name: prefill-int4
    inputs: {x: {shape: [128, 4096]}, weight: {shape: [2048, 4096]}}
    attrs: {weight_dtype: int4, group_size: 128}
  - {name: decode-1-int8, inputs: {x: {shape: [1, 4096]}, weight: {shape: [4096, 4096]}}, attrs: {weight_dtype: int8}}
  - name: decode-1-int4
    inputs: {x: {shape: [1, 4096]}, weight: {shape: [2048, 4096]}}
    attrs: {weight_dtype: int4, group_size: 128}
  - {name: decode-8-int8, inputs: {x: {shape: [8, 4096]}, weight: {shape: [4096, 4096]}}, attrs: {weight_dtype: int8}}
  - name: decode-8-int4
    inputs: {x: {shape: [8, 4096]}, weight: {shape: [2048, 4096]}}
    attrs: {weight_dtype: int4, group_size: 128}
---
kernel: weight_quantize
dtypes: [bfloat16]
cases:
  - {name: int8, inputs: {x: {shape: [4096, 4096]}}, attrs: {algo: weight_only_int8}}
  - {name: int4, inputs: {x: {shape: [4096, 4096]}}, attrs: {algo: weight_only_int4, group_size: 128}}
---
kernel: weight_dequantize
dtypes: [bfloat16]
cases:
  - {name: int8, inputs: {x: {shape: [4096, 4096]}}, attrs: {algo: weight_only_int8}}
  - {name: int4, inputs: {x: {shape: [2048, 4096]}}, attrs: {algo: weight_only_int4, group_size: 128}}
---
kernel: llm_int8_linear
dtypes: [bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [128, 4096]}, weight: {shape: [4096, 4096]}}, attrs: {threshold: 4}}
  - {name: decode, inputs: {x: {shape: [8, 4096]}, weight: {shape: [4096, 4096]}}, attrs: {threshold: 4}}
---
kernel: fp8_fp8_half_gemm_fused
dtypes: [float8_e4m3fn]
cases:
  - name: prefill
    inputs: {x: {shape: [128, 4096]}, y: {shape: [4096, 4096]}}
    attrs: {transpose_y: true, output_dtype: bfloat16}
  - name: decode
    inputs: {x: {shape: [8, 4096]}, y: {shape: [4096, 4096]}}
    attrs: {transpose_y: true, output_dtype: bfloat16}
---
kernel: fp8_gemm_blockwise
dtypes: [bfloat16]
cases:
  - {name: prefill, inputs: {A: {shape: [4096, 4096]}, B: {shape: [128, 4096]}}, attrs: {is_A_1d_scaled: false}}
  - {name: decode, inputs: {A: {shape: [4096, 4096]}, B: {shape: [8, 4096]}}, attrs: {is_A_1d_scaled: false}}
---
kernel: fp8_quant_blockwise
dtypes: [bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [1024, 4096]}}}
  - {name: decode, inputs: {x: {shape: [8, 4096]}}}
  - {name: weight, inputs: {x: {shape: [4096, 4096]}}, attrs: {using_1x128_vec_quant: false}}
---
kernel: moe_gate_dispatch
dtypes: [bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [1024, 4096]}, gate_logits: {shape: [1024, 8]}}, attrs: {k: 2, capacity: 256}}
  - {name: decode, inputs: {x: {shape: [8, 4096]}, gate_logits: {shape: [8, 8]}}, attrs: {k: 2, capacity: 2}}
---
kernel: moe_gate_dispatch_grad
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs: {combine_weights: {shape: [1024, 2]}, y_grad: {shape: [2048, 4096]}}
    attrs: {k: 2, capacity: 256}
---
kernel: moe_combine
dtypes: [bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [2048, 4096]}, combine_weights: {shape: [1024, 2]}}}
  - {name: decode, inputs: {x: {shape: [16, 4096]}, combine_weights: {shape: [8, 2]}}}
---
kernel: moe_combine_grad
dtypes: [bfloat16]
cases:
  - {name: prefill, inputs: {x: {shape: [2048, 4096]}, combine_weights: {shape: [1024, 2]}}}
---
kernel: moe_permute
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs: {hidden_states: {shape: [1024, 4096]}, expert_routemap_topk: {shape: [1024, 2]}}
    attrs: {num_experts: 8, tokens_per_expert: [384, 128, 256, 0, 512, 256, 128, 384]}
  - name: decode
    inputs: {hidden_states: {shape: [8, 4096]}, expert_routemap_topk: {shape: [8, 2]}}
    attrs: {num_experts: 8, tokens_per_expert: [3, 1, 2, 0, 4, 2, 1, 3]}
---
kernel: moe_unpermute
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs: {hidden_states_unzipped: {shape: [2048, 4096]}, expert_routemap_topk: {shape: [1024, 2]}}
    attrs: {total_zipped_tokens_num: 1024, num_experts: 8}
  - name: decode
    inputs: {hidden_states_unzipped: {shape: [16, 4096]}, expert_routemap_topk: {shape: [8, 2]}}
    attrs: {total_zipped_tokens_num: 8, num_experts: 8}
---
kernel: top_p_sampling
dtypes: [float32]
cases:
  - {name: decode-1, inputs: {x: {shape: [1, 32000]}, ps: {shape: [1], fill: 0.9}}}
  - {name: decode-8, inputs: {x: {shape: [8, 32000]}, ps: {shape: [8], fill: 0.9}}}
