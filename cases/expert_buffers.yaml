# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: moe_permute
cases:
  - name: idle-expert
    dtypes: [bfloat16]
    inputs: {hidden_states: [[-0.875, 0.25], [1.0, 0.25], [1.0, -1.375]], expert_routemap_topk: {shape: [3, 1], data: [2, -1, 0], index_dtype: int32}, expert_prob_topk: [[0.125], [-1.75], [0.125]]}
    attrs: {num_experts: 3, tokens_per_expert: [1, 0, 1], padding_alignment: 2, return_expert_indices: true}
    expect: {hidden_states_unzipped: [[1.0, -1.375], [0.0, 0.0], [-0.875, 0.25], [0.0, 0.0]], zipped_expertwise_rowmap: {shape: [3, 3], data: [-1, -1, 2, -1, -1, -1, 0, -1, -1], index_dtype: int32}, token_prob_unzipped: [0.125, 0.0, 0.125, 0.0], expert_indices: {shape: [4], data: [0, -1, 2, -1], index_dtype: int32}}
  - name: llama-7b-8-experts
    tags: [large]
    dtypes: [bfloat16]
    inputs: {hidden_states: {shape: [2048, 4096]}, expert_routemap_topk: {shape: [2048, 2]}}
    attrs: {num_experts: 8, tokens_per_expert: [768, 256, 512, 0, 1024, 512, 256, 768], padding_alignment: 128}
---
kernel: moe_unpermute
cases:
  - name: weighted
    dtypes: [bfloat16]
    inputs: {hidden_states_unzipped: [[1.75, -1.0], [2.625, -0.75], [0.25, -0.875], [0.25, 1.25], [0.75, 0.875], [-0.125, 0.75]], zipped_expertwise_rowmap: {shape: [3, 3], data: [0, 3, -1, 2, 4, -1, -1, 5, -1], index_dtype: int32}, expert_routemap_topk: {shape: [3, 2], data: [0, 1, 0, 1, 1, -1], index_dtype: int32}, token_prob_unzipped: [-0.125, -0.75, -0.5, -0.375, 0.75, -1.5]}
    attrs: {total_zipped_tokens_num: 3, num_experts: 3, using_weighted_combine: true}
    expect: {hidden_states: [[-0.3125, -0.34375], [0.4375, 1.09375], [0.1875, -1.125]], expert_prob_topk: [[-0.125, -0.375], [-0.5, 0.75], [-1.5, 0.0]]}
  - name: llama-7b-8-experts
    tags: [large]
    dtypes: [bfloat16]
    inputs: {hidden_states_unzipped: {shape: [4096, 4096]}, expert_routemap_topk: {shape: [2048, 2]}}
    attrs: {total_zipped_tokens_num: 2048, num_experts: 8}
