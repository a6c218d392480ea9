"""Starting is quick as long as little is imported."""

import re
import subprocess
import sys

import pytest


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return set(re.findall(r"\| +([\w.]+)$", listing, re.MULTILINE))


@pytest.mark.parametrize("command", [[], ["segment"]])
def test_help_imports_no_heavy_library(command):
    modules = imported("-m", "rotowalk", *command, "--help")
    assert "typer" in modules
    assert not modules & {"httpx", "numpy", "pydantic", "rich", "sqlalchemy"}


def test_alembic_is_imported_only_when_there_is_something_to_migrate(tmp_path):
    line = "-m", "rotowalk", "token", "--data", tmp_path
    assert "alembic" in imported(*line)
    assert "alembic" not in imported(*line)


def test_the_server_imports_no_task():
    modules = imported("-c", "import rotowalk_server.app, rotowalk_worker.local_runner")
    assert "fastapi" in modules
    assert not modules & {"numba", "onnxruntime", "rotowalk_worker.tasks", "scipy"}
