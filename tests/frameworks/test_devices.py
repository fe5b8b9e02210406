"""A plugin's device gets the whole check."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from phi_run.backends.errors import UsageError
from phi_run.backends.names import cards_of, with_sanitizers


@pytest.fixture
def toy(toy_device, phi, monkeypatch):
    monkeypatch.setenv("CUSTOM_DEVICE_ROOT", toy_device["CUSTOM_DEVICE_ROOT"])
    return phi


def failures(ran):
    return {int(row["case"].removeprefix("rows-")): row for row in ran.rows if row["verdict"] != "pass"}


def test_each_fault_of_memory_is_named(toy, mv_cases):
    ran = toy("check", mv_cases(*range(4, 9)), "--backend", "phi:toy", rows=True)
    found = failures(ran)
    assert found.keys() == {5, 6, 7, 8} and "guard" not in ran.out
    assert "wrote 4 bytes past out" in found[5]["message"]
    assert "a read is out of bounds" in found[6]["message"]
    assert "out[4] was never written" in found[7]["message"]
    assert "SIGSEGV" in found[8]["message"] and ".py" not in found[8]["detail"]
    assert "Native stack (most recent call first):\n  Spoil at faults.h:8" in found[8]["detail"]


def test_a_kernel_may_keep_a_workspace(toy, mv_cases):
    ran = toy("check", mv_cases(*range(1010, 1000, -1)), "--backend", "phi:toy", rows=True)
    assert [row["verdict"] for row in ran.rows] == ["pass"] * 10


def test_paddles_own_kernels_are_not_the_devices(toy):
    ran = toy("check", "--backend", "phi:toy", "--dtype", "float32", "--case", "shape-*", rows=True)
    assert {row["kernel"] for row in ran.rows} == {"mv", "mv_grad"}


def test_a_device_without_guard_bands_says_so(toy, mv_cases):
    assert "paddle:toy has no guard bands" in toy("check", mv_cases(4), "--backend", "paddle:toy").out


def test_a_kernel_that_fails_on_one_card_is_reported_as_that(toy, mv_cases):
    ran = toy("check", mv_cases(5, *range(21, 40)), "--backend", "phi:toy:0-1", rows=True)
    found = failures(ran)
    assert len(ran.rows) == 20 and {row["backend"] for row in ran.rows} == {"phi:toy"}
    assert "only on" not in found.pop(5)["message"] and {row["card"] for row in found.values()} == {"1"}
    assert "only on card 1, and not on 0: out[0]" in ran.out and "--backend phi:toy:1 --kernel mv" in ran.out


@pytest.mark.sweep
def test_a_card_that_dies_costs_its_case(toy, mv_cases, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_GRAVE", str(tmp_path / "grave"))
    # With so many, both cards have passed a case before one dies, and the other has work left after that.
    ran = toy("check", mv_cases(*range(10, 21), *range(41, 70)), "--backend", "phi:toy:0,1", rows=True)
    [row] = failures(ran).values()
    assert len(ran.rows) == 40 and row["message"].endswith("card 1 then stopped working")
    assert "phi:toy:1 was taken out of the run" in ran.out


def test_a_card_that_is_not_there_is_a_wrong_request(toy, mv_cases):
    ran = toy("check", mv_cases(4), "--backend", "phi:toy:1-2")
    assert ran.code == 2 and "no device 'toy:2'" in ran.err


def test_how_cards_and_sanitizers_are_named():
    assert with_sanitizers(["phi:npu:0-1", "cpu"], "undefined,address") == ["phi:npu:0-1:address,undefined", "cpu"]
    assert cards_of("phi:npu:4-5,0:address") == [f"phi:npu:{at}:address" for at in (0, 4, 5)]
    assert cards_of("phi:npu:3") == ["phi:npu:3"]
    with pytest.raises(UsageError, match="give up to 64 cards"):
        cards_of("phi:npu:7-0")


def test_a_sanitizer_needs_a_plugin_that_was_built_with_it(toy, mv_cases):
    ran = toy("check", mv_cases(9), "--backend", "phi:toy", "--sanitize", "undefined")
    assert ran.code == 2 and "was built with -fsanitize=undefined" in " ".join(ran.err.split())


@pytest.mark.sweep
def test_a_sanitizer_sees_a_read_that_reaches_no_output(toy, toy_device, mv_cases, tmp_path, monkeypatch):
    folder = shutil.copytree(Path(toy_device["CUSTOM_DEVICE_ROOT"]), tmp_path / "sanitized")
    subprocess.run(["make", "-B", "-C", folder, f"PYTHON={sys.executable}", "CXXFLAGS=-fsanitize=address"], check=True)
    monkeypatch.setenv("CUSTOM_DEVICE_ROOT", str(folder))
    found = failures(toy("check", mv_cases(4, 9), "--backend", "phi:toy", "--sanitize", "address", rows=True))
    assert found.keys() == {9} and "heap-buffer-overflow, a read of 4 bytes" in found[9]["message"]
    assert found[9]["message"].endswith("faults.h:9")
