"""One step of a graph network, with messages, segments and a sparse layer."""

import paddle
from paddle import geometric, nn, sparse

paddle.seed(0)
nodes, labels = paddle.randn([12, 5]), paddle.to_tensor([0, 2, 1])
src, dst = (paddle.to_tensor([(step * at + at // 12) % 12 for at in range(30)], "int32") for step in (1, 5))
first, second = nn.Linear(5, 8), nn.Linear(8, 3)
optimizer = paddle.optimizer.Adam(0.01, epsilon=1e-6, parameters=[*first.parameters(), *second.parameters()])
hidden = nn.functional.leaky_relu(geometric.send_u_recv(first(nodes), src, dst, "mean"), 0.25)
hidden = sparse.nn.functional.relu(hidden.to_sparse_coo(2)).to_dense() + paddle.gather(hidden, src[:12])
graphs = geometric.segment_mean(second(hidden), paddle.to_tensor([0] * 3 + [1] * 5 + [2] * 4))
loss = nn.functional.nll_loss(nn.functional.log_softmax(graphs), labels)
loss.backward()
optimizer.step()
print("loss", float(loss).hex())
