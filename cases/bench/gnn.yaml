# The rows of `phi-run bench --suite gnn`: 200,000 nodes, 2M edges and 64 features.
kernel: send_u_recv
dtypes: [float32, bfloat16]
cases:
  - {name: power-law, inputs: {x: {shape: [200000, 64]}, src_index: {shape: [2000000], draw: zipf}, dst_index: {shape: [2000000], draw: zipf}}}
---
kernel: send_u_recv_grad
dtypes: [float32, bfloat16]
cases:
  - {name: power-law, inputs: {x: {shape: [200000, 64]}, src_index: {shape: [2000000], draw: zipf}, dst_index: {shape: [2000000], draw: zipf}}}
---
kernel: softmax_csr
dtypes: [float32, bfloat16]
cases:
  - {name: power-law, inputs: {x: {shape: [200000, 200000], nnz: 2000000, pattern: power-law}}}
---
kernel: softmax_csr_grad
dtypes: [float32, bfloat16]
cases:
  - {name: power-law, inputs: {out: {shape: [200000, 200000], nnz: 2000000, pattern: power-law}}}
---
kernel: matmul_csr_dense
dtypes: [float32, bfloat16]
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU kernel of 'sparse.matmul' now."}
  paddle: *phi
cases:
  - {name: power-law, inputs: {x: {shape: [200000, 200000], nnz: 2000000, pattern: power-law}, y: {shape: [200000, 64]}}}
---
kernel: matmul_csr_dense_grad
dtypes: [float32, bfloat16]
backends:
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.matmul' now."}
  paddle: *phi
cases:
  - {name: power-law, inputs: {x: {shape: [200000, 200000], nnz: 2000000, pattern: power-law}, y: {shape: [200000, 64]}}}
