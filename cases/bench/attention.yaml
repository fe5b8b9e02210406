# The attention of a 7B model: 32 heads of 128, with 32 or 8 key heads. The prefill of flash_attn takes fewer heads as
# it grows, since each head is the same work, and each timed call is judged.
kernel: flash_attn
dtypes: [float32, bfloat16]
cases:
  - name: prefill-512
    inputs:
      q: {shape: [1, 512, 16, 128]}
      k: {shape: [1, 512, 16, 128]}
    attrs: {causal: true}
  - name: prefill-1024
    inputs:
      q: {shape: [1, 1024, 8, 128]}
      k: {shape: [1, 1024, 8, 128]}
    attrs: {causal: true}
  - name: prefill-2048
    inputs:
      q: {shape: [1, 2048, 4, 128]}
      k: {shape: [1, 2048, 4, 128]}
    attrs: {causal: true}
  - name: prefill-4096
    inputs:
      q: {shape: [1, 4096, 2, 128]}
      k: {shape: [1, 4096, 2, 128]}
    attrs: {causal: true}
  - name: prefill-grouped-1024
    inputs:
      q: {shape: [1, 1024, 8, 128]}
      k: {shape: [1, 1024, 2, 128]}
    attrs: {causal: true}
  - name: decode
    inputs:
      q: {shape: [4, 1, 32, 128]}
      k: {shape: [4, 2048, 8, 128]}
---
kernel: flash_attn_grad
dtypes: [float32, bfloat16]
cases:
  - name: prefill-512
    inputs:
      q: {shape: [1, 512, 16, 128]}
      k: {shape: [1, 512, 16, 128]}
    attrs: {causal: true}
  - name: prefill-1024
    inputs:
      q: {shape: [1, 1024, 8, 128]}
      k: {shape: [1, 1024, 8, 128]}
    attrs: {causal: true}
  - name: prefill-2048
    inputs:
      q: {shape: [1, 2048, 4, 128]}
      k: {shape: [1, 2048, 4, 128]}
    attrs: {causal: true}
  - name: prefill-4096
    inputs:
      q: {shape: [1, 4096, 2, 128]}
      k: {shape: [1, 4096, 2, 128]}
    attrs: {causal: true}
  - name: prefill-grouped-1024
    inputs:
      q: {shape: [1, 1024, 8, 128]}
      k: {shape: [1, 1024, 2, 128]}
    attrs: {causal: true}
---
kernel: flash_attn_qkvpacked
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs:
      qkv: {shape: [1, 1024, 3, 32, 128]}
    attrs: {causal: true}
---
kernel: flash_attn_qkvpacked_grad
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs:
      qkv: {shape: [1, 1024, 3, 32, 128]}
    attrs: {causal: true}
---
kernel: flash_attn_unpadded
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs:
      q: {shape: [1024, 32, 128]}
      k: {shape: [1024, 8, 128]}
      cu_seqlens_q: [0, 128, 384, 1024]
      cu_seqlens_k: [0, 128, 384, 1024]
    attrs: {max_seqlen_q: 640, max_seqlen_k: 640, scale: 0.0884, causal: true}
---
kernel: flash_attn_unpadded_grad
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs:
      q: {shape: [1024, 32, 128]}
      k: {shape: [1024, 8, 128]}
      cu_seqlens_q: [0, 128, 384, 1024]
      cu_seqlens_k: [0, 128, 384, 1024]
    attrs: {max_seqlen_q: 640, max_seqlen_k: 640, scale: 0.0884, causal: true}
---
kernel: flashmask_attention
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs:
      q: {shape: [1, 1024, 32, 128]}
      k: {shape: [1, 1024, 8, 128]}
      startend_row_indices: {shape: [1, 1, 1024, 1]}
    attrs: {causal: true}
---
kernel: flashmask_attention_grad
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs:
      q: {shape: [1, 1024, 32, 128]}
      k: {shape: [1, 1024, 8, 128]}
      startend_row_indices: {shape: [1, 1, 1024, 1]}
    attrs: {causal: true}
---
kernel: variable_length_memory_efficient_attention
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs:
      query: {shape: [1, 32, 1024, 128]}
      key: {shape: [1, 32, 1024, 128]}
      value: {shape: [1, 32, 1024, 128]}
      seq_lens: {shape: [1], fill: 1024}
      kv_seq_lens: {shape: [1], fill: 1024}
    attrs: {scale: 0.0884, causal: true}
---
kernel: masked_multihead_attention
dtypes: [float32, bfloat16]
cases:
  - name: decode
    inputs:
      x: {shape: [4, 6144]}
      cache_kv: {shape: [2, 4, 8, 2048, 128]}
      sequence_lengths: {shape: [4], fill: 2047}
---
kernel: block_multihead_attention
dtypes: [bfloat16]
cases:
  - name: prefill
    inputs:
      qkv: {shape: [1024, 6144]}
      key_cache: {shape: [16, 8, 64, 128]}
      seq_lens_encoder: {shape: [1]}
      block_tables: {shape: [1, 16]}
    attrs: {max_seq_len: 1024, block_size: 64}
  - name: decode
    inputs:
      qkv: {shape: [4, 6144]}
      key_cache: {shape: [128, 8, 64, 128]}
      seq_lens_encoder: {shape: [4]}
      seq_lens_decoder: {shape: [4], fill: 2047}
      block_tables: {shape: [4, 32]}
    attrs: {max_seq_len: 2048, block_size: 64}
