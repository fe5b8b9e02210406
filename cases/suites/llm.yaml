# The kernels of language models: attention, norms, rotary embedding, quantised weights and experts.
kernels: [
  block_multihead_attention, flash_attn, flash_attn_grad, flash_attn_qkvpacked, flash_attn_qkvpacked_grad,
  flash_attn_unpadded, flash_attn_unpadded_grad, flashmask_attention, flashmask_attention_grad,
  fp8_fp8_half_gemm_fused, fp8_gemm_blockwise, fp8_quant_blockwise, fused_bias_act, fused_bias_residual_layernorm,
  fused_dropout_add, fused_dropout_add_grad, fused_gemm_epilogue, fused_gemm_epilogue_grad,
  fused_linear_param_grad_add, fused_rms_norm_quant, fused_rotary_position_embedding,
  fused_rotary_position_embedding_grad, llm_int8_linear, masked_multihead_attention, moe_combine, moe_combine_grad,
  moe_gate_dispatch, moe_gate_dispatch_grad, moe_permute, moe_unpermute, rms_norm, rms_norm_grad, top_p_sampling,
  variable_length_memory_efficient_attention, weight_dequantize, weight_only_linear, weight_quantize
  ]
