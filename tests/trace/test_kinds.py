"""Ordinary programs launch no kernel that computes and has no specification."""

import pytest

pytestmark = pytest.mark.sweep
KINDS = ["experts", "generation", "lstm", "ocr", "detector", "segmenter", "speech"]
#: One of each family in paddle.vision.models.
VISION = [
    *("LeNet", "alexnet", "vgg11", "resnet18", "resnext50_32x4d", "wide_resnet50_2", "densenet121", "googlenet"),
    *("inception_v3", "mobilenet_v1", "mobilenet_v2", "mobilenet_v3_small", "shufflenet_v2_x0_25", "squeezenet1_1"),
]
#: A listed defect of PHI's; and a float32 sum of over 2^24 squares, whose bound in any order admits zero.
EXPECTED = {"detector": {("roi_align_grad", "xfail")}} | {name: {("squared_l2_norm", "skip")} for name in VISION[1:3]}


@pytest.mark.parametrize("name", KINDS + VISION)
def test_a_step_is_specified_and_passes_with_its_values(name, phi, models, root):
    ran = phi("trace", models / "kinds.py", "--out", "step.yaml", "--values", "--max-size", "8GiB", "--", name)
    assert ran.code == 0, ran.out + ran.err
    judged = phi("judge", "step.yaml", "--keep-going", "--known-failures", root / "known-failures/phi.yaml", rows=True)
    others = {(row["kernel"], row["verdict"]) for row in judged.rows if row["verdict"] != "pass"}
    assert others <= EXPECTED.get(name, set()) and len(judged.rows) > 50, judged.out
    assert judged.code == 2 * any(verdict == "skip" for _, verdict in others), judged.out
