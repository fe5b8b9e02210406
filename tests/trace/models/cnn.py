"""`cnn.py BATCH` takes the gradients of a small CNN, on 32×32 images that are mostly background."""

import sys

import paddle
from paddle import nn

batch = int(sys.argv[1])
paddle.seed(0)
blocks = [[nn.Conv2D(2, 2, 3, padding=1), norm, nn.ReLU()] for norm in (nn.BatchNorm2D(2), nn.GroupNorm(1, 2))]
model = nn.Sequential(*blocks[0], *blocks[1], nn.LayerNorm(32), nn.AdaptiveAvgPool2D(2), nn.Flatten(), nn.Linear(8, 4))
images = nn.functional.pad(paddle.rand([batch, 2, 16, 16]), [0, 0, 0, 0, 8, 8, 8, 8]) - 0.25
nn.functional.cross_entropy(model(images), paddle.arange(batch) // (batch // 3)).backward()
print(float(images.sum()), float(images.mean()))
