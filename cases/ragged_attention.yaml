# Recorded from PyTorch 2.13.0 on the CPU by `python tests/specs/record.py torch cases/ragged_attention.yaml`.
kernel: flash_attn_unpadded
cases:
  - name: an-empty-sequence
    dtypes: [float32]
    inputs:
      q: [[[1.0, -0.5]], [[-0.75, 1.75]], [[-1.0, -1.25]]]
      k: [[[1.0, 0.5]], [[-2.0, -1.75]], [[-0.5, 1.5]], [[-0.5, 1.25]]]
      v: [[[-0.75, -1.0]], [[1.25, 1.5]], [[-1.75, -2.0]], [[0.75, -0.75]]]
      cu_seqlens_q: [0, 1, 1, 3]
      cu_seqlens_k: [0, 2, 2, 4]
    attrs: {max_seqlen_q: 2, max_seqlen_k: 2, scale: 0.5}
    expect: {out: [[[-0.1871887892484665, -0.2964859902858734]], [[-0.6361761689186096, -1.443088173866272]], [[-0.4025419354438782, -1.3262709379196167]]]}
  - name: llama-7b
    tags: [large]
    dtypes: [float16, bfloat16]
    inputs:
      q: {shape: [2048, 32, 128]}
      k: {shape: [2048, 32, 128]}
      cu_seqlens_q: {shape: [5]}
    attrs: {max_seqlen_q: 1280, max_seqlen_k: 1280, scale: 0.0884, causal: true}
---
kernel: flash_attn_unpadded_grad
cases:
  - name: an-empty-sequence
    dtypes: [float32]
    inputs:
      q: [[[1.0, -0.5]], [[-0.75, 1.75]], [[-1.0, -1.25]]]
      k: [[[1.0, 0.5]], [[-2.0, -1.75]], [[-0.5, 1.5]], [[-0.5, 1.25]]]
      v: [[[-0.75, -1.0]], [[1.25, 1.5]], [[-1.75, -2.0]], [[0.75, -0.75]]]
      cu_seqlens_q: [0, 1, 1, 3]
      cu_seqlens_k: [0, 2, 2, 4]
      dout: [[[0.25, -1.5]], [[1.5, -0.25]], [[1.75, 1.25]]]
    attrs: {max_seqlen_q: 2, max_seqlen_k: 2, scale: 0.5}
    expect: {dq: [[[0.9858055114746094, 0.739354133605957]], [[-1.4901161193847656e-08, -0.1061469316482544]], [[2.9802322387695312e-08, -0.18441909551620483]]], dk: [[[0.32860180735588074, -0.16430090367794037]], [[-0.3286018371582031, 0.16430091857910156]], [[1.0561168193817139, 0.17906612157821655]], [[-1.0561168193817139, -0.179066002368927]]], dv: [[[0.17964860796928406, -1.0778915882110596]], [[0.07035140693187714, -0.4221084415912628]], [[1.638485074043274, 0.4376533627510071]], [[1.611514925956726, 0.5623466968536377]]]}
  - name: llama-7b
    tags: [large]
    dtypes: [float16, bfloat16]
    inputs:
      q: {shape: [2048, 32, 128]}
      k: {shape: [2048, 32, 128]}
      cu_seqlens_q: {shape: [5]}
    attrs: {max_seqlen_q: 1280, max_seqlen_k: 1280, scale: 0.0884, causal: true}
  # Each tile of queries adds the same to dk and dv, so sums that are kept in half precision fall behind.
  - name: like-queries
    inputs:
      q: {shape: [32768, 1, 32], fill: 0.125}
      k: {shape: [24, 1, 32]}
      cu_seqlens_q: [0, 32768]
      cu_seqlens_k: [0, 24]
      dout: {shape: [32768, 1, 32], fill: 0.375}
    attrs: {max_seqlen_q: 32768, max_seqlen_k: 24, scale: 0.177}
---
kernel: variable_length_memory_efficient_attention
cases:
  - name: padded-keys
    dtypes: [float32]
    inputs:
      query: [[[[0.75, -1.25], [1.25, -2.0]], [[0.25, -0.5], [2.0, -1.25]]]]
      key: [[[[2.0, -1.75], [0.5, 0.25], [1.75, -0.75], [1.75, 0.75]]]]
      value: [[[[1.75, -1.25, 1.0], [2.0, -2.0, -0.5], [0.5, -1.75, 0.0], [0.5, 1.0, 1.75]]]]
      seq_lens: [2]
      kv_seq_lens: [2]
    attrs: {scale: 0.5, pre_cache_length: 1}
    expect: {output: [[[[1.405647873878479, -1.4718060493469238, 0.556387722492218], [1.4720947742462158, -1.3941004276275635, 0.7117993831634521]], [[1.3877499103546143, -1.5842132568359375, 0.33157363533973694], [1.4089012145996094, -1.4231352806091309, 0.6537295579910278]]]]}
  - name: llama-7b
    tags: [large]
    dtypes: [float16, bfloat16]
    inputs:
      query: {shape: [1, 32, 2048, 128]}
      key: {shape: [1, 32, 2048, 128]}
      value: {shape: [1, 32, 2048, 128]}
      seq_lens: {shape: [1], fill: 2048}
      kv_seq_lens: {shape: [1], fill: 2048}
    attrs: {scale: 0.0884, causal: true}
