"""`transformer.py [STEPS]` trains a small encoder with AdamW."""

import sys

import paddle
from paddle import nn

paddle.seed(0)
layer = nn.TransformerEncoderLayer(16, 2, 24, dropout=0.25, activation="gelu", layer_norm_eps=1e-3)
model = nn.Sequential(nn.Embedding(50, 16, padding_idx=2), nn.TransformerEncoder(layer, 2), nn.Linear(16, 50))
optimizer = paddle.optimizer.AdamW(
    0.01, beta1=0.75, parameters=model.parameters(), weight_decay=0.125, grad_clip=nn.ClipGradByGlobalNorm(1.0)
)
ids = paddle.to_tensor([[(7 * row + 3 * at) % 50 for at in range(9)] for row in range(3)])
for _ in range(int(sys.argv[1]) if sys.argv[1:] else 1):
    loss = nn.functional.cross_entropy(model(ids[:, :-1]), ids[:, 1:], ignore_index=5)
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    print("loss", float(loss).hex())
