# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: send_uv
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.25, 0.875, 0.875], [-1.375, -0.5, 0.25]], y: [[0.625, 1.0, 2.0], [0.25, -0.375, 0.375]], src_index: [1, 0], dst_index: [1, 0]}
    expect: {out: [[-1.125, -0.875, 0.625], [0.375, 1.875, 2.875]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: send_uv_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.375, -1.75, 0.875], [0.875, 2.25, 0.125]], y: [[-0.5, 0.0, 0.625], [-0.875, 0.5, 0.875]], src_index: [0, 1], dst_index: [1, 0], out_grad: [[0.625, 0.75, -0.25], [-1.125, 1.125, 1.125]]}
    expect: {x_grad: [[0.625, 0.75, -0.25], [-1.125, 1.125, 1.125]], y_grad: [[-1.125, 1.125, 1.125], [0.625, 0.75, -0.25]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: send_ue_recv
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.25, 0.75, -0.625], [0.625, -1.875, -1.0]], y: [[-0.5, 2.0, -0.25], [0.625, 1.75, 0.125]], src_index: [1, 0], dst_index: [0, 0]}
    expect: {out: [[2.0, 2.625, -1.75], [0.0, 0.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: send_ue_recv_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.75, -1.25, -0.375], [0.625, 1.125, 0.0]], y: [[0.125, -0.75, -3.625], [1.375, -0.875, -0.5]], src_index: [0, 0], dst_index: [0, 1], out: [[-1.625, -2.0, -4.0], [-0.375, -2.125, -0.875]], dst_count: {shape: [2, 3], data: [-117253014, -1560568437, 2143245711, 1313227957, -2071652096, -1111581140], index_dtype: int32}, out_grad: [[1.75, -0.0, -1.125], [1.125, -1.0, 0.625]]}
    expect: {x_grad: [[2.875, -1.0, -0.5], [0.0, 0.0, 0.0]], y_grad: [[1.75, 0.0, -1.125], [1.125, -1.0, 0.625]]}
