"""Ordinary programs launch no kernel that computes and has no specification."""

import pytest

pytestmark = pytest.mark.sweep
KINDS = ["experts", "generation", "lstm", "ocr", "detector", "segmenter", "speech"]
#: One of each family in paddle.vision.models.
VISION = [
    *("LeNet", "alexnet", "vgg11", "resnet18", "resnext50_32x4d", "wide_resnet50_2", "densenet121", "googlenet"),
    *("inception_v3", "mobilenet_v1", "mobilenet_v2", "mobilenet_v3_small", "shufflenet_v2_x0_25", "squeezenet1_1"),
]


@pytest.mark.parametrize("name", KINDS + VISION)
def test_a_step_is_specified_and_passes_with_its_values(name, phi, models):
    ran = phi("trace", models / "kinds.py", "--out", "step.yaml", "--values", "--max-size", "8GiB", "--", name)
    assert ran.code == 0, ran.out + ran.err
    judged = phi("judge", "step.yaml", "--keep-going", rows=True)
    assert judged.code == 0 and {row["verdict"] for row in judged.rows} == {"pass"}, judged.out
