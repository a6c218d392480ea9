"""ONNX Runtime, set up for this machine."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import loky
import psutil
from numpy.typing import NDArray

from rotowalk.arrays import Floats

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.

import onnxruntime

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"

MOST_THREADS = 8
"""The network's operations are too small to share among more."""

_ERRORS_ONLY = 3

_waiting = "session.intra_op.spin_duration_us", "50"
"""Idle threads spin just long enough to bridge the gap between two operators."""


def share_cores() -> None:
    """For a process that runs beside a busy server: graphs loaded from now on never spin."""
    global _waiting
    _waiting = "session.intra_op.allow_spinning", "0"


def on_gpu() -> bool:
    return CUDA in onnxruntime.get_available_providers()


@cache
def threads() -> int:
    """By itself the runtime would count the host's cores, whatever a container may use of them."""
    # On Arm Linux, loky's own count of physical cores fails, and prints a traceback.
    return int(min(MOST_THREADS, loky.cpu_count(), psutil.cpu_count(logical=False) or MOST_THREADS))


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.log_severity_level = _ERRORS_ONLY
    # It would keep a plan of its buffers for every shape that it has met.
    options.enable_mem_pattern = False
    options.add_session_config_entry(*_waiting)
    return options


class Part:
    """One graph, ready to run."""

    def __init__(self, path: Path) -> None:
        self.path, providers = path, [CUDA, CPU] if on_gpu() else [CPU]
        self._session = onnxruntime.InferenceSession(path, session_options(), providers)

    def run(self, **inputs: NDArray[Any]) -> list[Floats]:
        return list(self._session.run(None, inputs))
