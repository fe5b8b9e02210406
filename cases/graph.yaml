# Expected values were computed by PyTorch 2.13 in float64, or where it lacks the kernel, by exact arithmetic.
kernel: segment_pool
cases:
  - name: empty-segment
    inputs: {x: [[1, 2], [3, 4], [5, 6]], segment_ids: [0, 0, 2]}
    attrs: {pooltype: MAX}
    expect: {out: [[3, 4], [0, 0], [5, 6]]}
  - name: invalid-order
    inputs: {x: {shape: [2]}, segment_ids: [1, 0]}
    expect: {error: invalid_argument}
---
kernel: segment_pool_grad
cases:
  - name: each-of-a-tie
    inputs: {x: [4, 4, 1], segment_ids: [0, 0, 0], out: [4], out_grad: [6]}
    attrs: {pooltype: MAX}
    expect: {x_grad: [6, 6, 0]}
  - name: mean
    inputs: {x: [4, 4, 1], segment_ids: [0, 0, 0], out: [3], summed_ids: [[3]], out_grad: [6]}
    attrs: {pooltype: MEAN}
    expect: {x_grad: [2, 2, 2]}
---
kernel: send_u_recv
cases:
  - name: node-without-edges
    inputs: {x: [[1, 2], [3, 4], [5, 6]], src_index: [0, 2, 1], dst_index: [1, 1, 0]}
    attrs: {reduce_op: MEAN}
    expect: {out: [[3, 4], [3, 4], [0, 0]], dst_count: [1, 2, 0]}
  - name: invalid-node
    inputs: {x: [[1, 2], [3, 4], [5, 6]], src_index: [0, 2, 1], dst_index: [1, 3, 0]}
    expect: {error: invalid_argument}
---
kernel: send_u_recv_grad
cases:
  - name: sum
    inputs:
      x: [[1, 2], [3, 4], [5, 6]]
      src_index: [0, 2, 1]
      dst_index: [1, 1, 0]
      out_grad: [[1, 2], [3, 4], [5, 6]]
    expect: {x_grad: [[3, 4], [1, 2], [3, 4]]}
