"""Outside programs that some tests drive."""

import os
import shutil
from pathlib import Path

import pytest


def need(program):
    """The program's path. Without it the test skips, except in CI, which must have it."""
    return shutil.which(program) or _lack(f"{program} is not on PATH")


def need_package(file):
    """A file that `npm ci` installs."""
    path = Path(__file__).parents[1] / "node_modules" / file
    return path if path.exists() else _lack(f"{file} is not installed: run `npm ci`")


def _lack(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
