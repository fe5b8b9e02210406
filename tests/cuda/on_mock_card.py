"""The cuda backend on the mock card: phi-run check --backend tests/cuda/on_mock_card.py"""

import mock_card

from phi_run.backends.cuda import load

mock_card.install()
backend = load("")
backend.name = "cuda-on-mock-card"
backend.device.simulated = True
