"""Outside programs that some tests drive."""

import os
import shutil

import pytest


def need(program):
    """The program's path. Without it the test skips, except in CI, which must have it."""
    path = shutil.which(program)
    if path is None:
        reason = f"{program} is not on PATH"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return path
