"""Checks that Rotowalk installs: as wheels on each system, and from its own wheel on this one.

Run it in .venv, with the `lint` extra.
"""

import os
import re
import subprocess
import sys
import time
import venv
from importlib.metadata import files
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

ROOT = Path(__file__).resolve().parents[1]
STATIC = ROOT / "web/rotowalk_web/static"

PLATFORMS = "x86_64-pc-windows-msvc", "aarch64-apple-darwin"
"""ONNX Runtime and Numba have no wheels for Intel Macs."""
OLDEST_MACOS = "15.0"
"""OpenCV's wheel needs it."""

PATIENCE = 180
"""Seconds after which a wait is taken for a hang."""

IMPORT_ALL = """
import importlib, pathlib, sys
for package in "rotowalk", "rotowalk_server", "rotowalk_web", "rotowalk_worker":
    folder = pathlib.Path(importlib.import_module(package).__file__).parent
    assert folder.resolve().is_relative_to(sys.prefix), f"{folder} is not the wheel's"
    for file in folder.rglob("[a-z]*.py"):
        if "migrations" not in file.parts:
            importlib.import_module(".".join(file.relative_to(folder.parent).with_suffix("").parts))
"""


def run(*command: str | Path, cwd: Path = ROOT) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True, timeout=PATIENCE)


def dependencies(*options: str) -> list[str]:
    """What the declared runtime dependencies come to. It fails if one has no wheel."""
    pins = run(
        *("uv", "pip", "compile", "--quiet", "pyproject.toml", "--constraints", "constraints.txt"),
        *("--only-binary", ":all:", "--python", sys.executable, *options),
    )
    return re.findall(r"^([\w.-]+)==", pins, re.MULTILINE)


def install_wheel(folder: Path) -> Path:
    """Give its programs' folder. The dependencies are links, which is quicker than installing."""
    run("uv", "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", folder)
    venv.create(environment := folder / "environment", symlinks=True)
    run("uv", "pip", "install", "-q", "--no-deps", "--python", environment, *folder.glob("*.whl"))
    (packages,) = environment.glob("lib/*/site-packages")
    tops = {
        file.parts[0]: Path(file.dist.locate_file(file.parts[0]))
        for name in dependencies()
        for file in files(name)
        if file.parts[0] not in ("..", "__pycache__")
    }
    for name, source in tops.items():
        (packages / name).symlink_to(source)
    return environment / "bin"


def check_serve(rotowalk: Path, folder: Path) -> None:
    command = [rotowalk, "serve", "--data", "data", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            token = run(rotowalk, "token", "--data", "data", cwd=folder).strip()
            with httpx.Client(
                base_url=url,
                headers={"Authorization": f"Bearer {token}"},
                event_hooks={"response": [httpx.Response.raise_for_status]},
                timeout=PATIENCE,
                trust_env=False,
            ) as http:
                check_editor(http)
                check_demo(http)
        finally:
            server.terminate()
    assert server.returncode == 0


def check_editor(http: httpx.Client) -> None:
    assert http.get("/").content == (STATIC / "index.html").read_bytes()
    for file in STATIC.rglob("*.*"):
        assert http.get(f"/static/{file.relative_to(STATIC)}").content == file.read_bytes()


def check_demo(http: httpx.Client) -> None:
    """One worker reads it, and another decodes its frames."""
    video = f"/api/v1/videos/{http.post('/api/v1/videos/demo').json()['id']}"
    deadline = time.monotonic() + PATIENCE
    while (status := http.get(video).json()["status"]) == "processing":
        assert time.monotonic() < deadline, "no worker has read the demo clip"
        time.sleep(0.2)
    assert status == "ready"
    assert http.get(f"{video}/frames/9").content.startswith(b"\xff\xd8")


def check_segment(rotowalk: Path, folder: Path) -> None:
    options = "--click 0:320,180 --frames 0:3 --quality fast --out masks"
    run(rotowalk, "segment", ROOT / "rotowalk/video/koi.mp4", *options.split(), cwd=folder)
    assert len(list(folder.glob("masks/*.png"))) == 3


def main() -> None:
    os.environ.update(MACOSX_DEPLOYMENT_TARGET=OLDEST_MACOS, ROTOWALK_LOG_LEVEL="warning")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Each process would compile it all again.
    for platform in PLATFORMS:
        print(f"{platform}: {len(dependencies('--python-platform', platform))} wheels")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        programs = install_wheel(folder)
        run(programs / "python", "-c", IMPORT_ALL, cwd=folder)
        check_serve(programs / "rotowalk", folder)
        check_segment(programs / "rotowalk", folder)
    print("Rotowalk's wheel serves and segments")


if __name__ == "__main__":
    main()
