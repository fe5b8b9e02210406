"""One training step of a model at its real sizes, with a small batch. `make traces` records each in traces/."""

import sys

import paddle
from paddle import nn
from paddle.nn import functional as F


class Decoder(nn.Layer):
    """One layer of GPT-2, with a shorter vocabulary."""

    def __init__(self, words=8192, width=768, heads=12):
        super().__init__()
        self.words, self.places, self.heads = nn.Embedding(words, width), nn.Embedding(1024, width), heads
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(approximate=True), nn.Linear(4 * width, width))
        self.norms = nn.LayerList(nn.LayerNorm(width) for _ in range(2))

    def forward(self, ids):
        x = F.dropout(self.words(ids) + self.places(paddle.arange(ids.shape[1])), 0.1)
        parts = self.qkv(self.norms[0](x)).split(3, axis=-1)
        q, k, v = (each.reshape([0, 0, self.heads, -1]).transpose([0, 2, 1, 3]) for each in parts)
        mask = paddle.triu(paddle.full([ids.shape[1]] * 2, -1e4), 1)
        weights = F.softmax(paddle.matmul(q, k, transpose_y=True) * 0.125 + mask)
        x = x + self.out(paddle.matmul(weights, v).transpose([0, 2, 1, 3]).flatten(2))
        return paddle.matmul(x + self.mlp(self.norms[1](x)), self.words.weight, transpose_y=True)


class Encoder(nn.Layer):
    """One layer of BERT, and a classifier."""

    def __init__(self):
        super().__init__()
        self.words, self.head = nn.Embedding(30522, 768, padding_idx=0), nn.Linear(768, 3)
        self.layer = nn.TransformerEncoderLayer(768, 12, 3072, activation="gelu")

    def forward(self, ids):
        mask = (ids == 0).astype("float32").unsqueeze([1, 2]) * -1e4
        return self.head(paddle.tanh(self.layer(self.words(ids), mask).mean(axis=1)))


def made(name):
    """A model, its input and its labels."""
    if name == "gpt":
        return Decoder(), paddle.randint(8192, shape=[2, 1024]), paddle.randint(8192, shape=[2, 1024])
    if name == "bert":
        return Encoder(), paddle.randint(30522, shape=[16, 128]), paddle.randint(3, shape=[16])
    return getattr(paddle.vision.models, name)(), paddle.randn([4, 3, 224, 224]), paddle.randint(1000, shape=[4])


model, x, labels = made(sys.argv[1])
common = {"parameters": model.parameters(), "grad_clip": nn.ClipGradByGlobalNorm(1.0)}
optimizer = paddle.optimizer.AdamW(**common) if x.ndim == 2 else paddle.optimizer.Momentum(**common)
F.cross_entropy(model(x), labels).backward()
optimizer.step()
