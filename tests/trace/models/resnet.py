"""`resnet.py [SIDE] [STEPS]` trains ResNet-18."""

import sys

import paddle

side, steps = (int(word) for word in [*sys.argv[1:], *["32", "1"][len(sys.argv) - 1 :]])
paddle.seed(0)
model = paddle.vision.models.resnet18(num_classes=10)
optimizer = paddle.optimizer.Momentum(0.05, 0.85, model.parameters(), use_nesterov=True, weight_decay=1e-3)
for _ in range(steps):
    loss = paddle.nn.functional.cross_entropy(model(paddle.randn([2, 3, side, side])), paddle.to_tensor([3, 7]))
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    print("loss", float(loss).hex())
