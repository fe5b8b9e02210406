"""Facts about this machine: its processor, its memory and its software."""

import os
import platform
from contextlib import suppress
from pathlib import Path
from typing import Any

_PAGE = os.sysconf("SC_PAGE_SIZE")


def hardware(cores: int) -> dict[str, Any]:
    """What decides whether two runs' times can be compared."""
    cpu = platform.machine()
    with suppress(OSError, IndexError):
        cpu = Path("/proc/cpuinfo").read_text().split("model name")[1].splitlines()[0].strip(" \t:")
    memory = round(os.sysconf("SC_PHYS_PAGES") * _PAGE / 2**30)
    return {"cpu": cpu, "cores": cores, "memory_gib": memory, "system": f"{platform.system()} {platform.machine()}"}


def software() -> dict[str, str]:
    from importlib.metadata import PackageNotFoundError, version

    versions = {"python": platform.python_version()}
    for name in ("phi-run", "numpy", "scipy", "numba"):
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


def free_bytes() -> int:
    """What can be allocated without swapping, within a container's limit. Without /proc, all physical memory."""
    free = os.sysconf("SC_PHYS_PAGES") * _PAGE
    with suppress(OSError):
        free = _field(Path("/proc/meminfo"), "MemAvailable:") * 1024
    group = Path("/sys/fs/cgroup")
    with suppress(OSError, ValueError):
        free = min(free, int((group / "memory.max").read_text()) - _field(group / "memory.stat", "anon"))
    return free


def resident_bytes(pid: int) -> int:
    """0 where the system does not say."""
    with suppress(OSError):
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * _PAGE
    return 0


def _field(path: Path, name: str) -> int:
    words = path.read_text().split()
    return int(words[words.index(name) + 1])
