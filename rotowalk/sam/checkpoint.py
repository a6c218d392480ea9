"""The published weights: where they are on this machine, and how they get there."""

import hashlib
import os
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from rotowalk.errors import NoModel

REPOSITORY = "facebook/sam2.1-hiera-tiny"
REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"
NAME = "model.safetensors"
SHA256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"
BYTES = 155_908_064

ADVICE = (
    "Run `rotowalk fetch` on a machine that can reach huggingface.co, and set ROTOWALK_MODEL to a"
    " copy of the folder that it prints. The `harmonic` engine needs no model"
)


def cache_folder() -> Path:
    return user_cache_path("rotowalk", appauthor=False)


def location() -> Path:
    return Path(os.environ.get("ROTOWALK_MODEL") or cache_folder() / "model").expanduser() / NAME


def bytes_received() -> int:
    """By whichever process is downloading."""
    try:
        return _partial().stat().st_size
    except OSError:
        return BYTES * location().exists()


def obtain() -> Path:
    """The checkpoint, checked to the byte. What is missing of it is downloaded first."""
    path = location()
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    _download().replace(path)
        whole = _is_whole(path)
    except OSError as error:
        raise NoModel(f"the model cannot be kept as {path}: {error.strerror}. {ADVICE}") from error
    if not whole:
        raise NoModel(
            f"{path} is damaged, or is not the {NAME} of {REPOSITORY} at revision {REVISION}:"
            " delete it, and it will be downloaded again"
        )
    return path


def _download() -> Path:
    """`hf_hub_download` would begin again after an interruption, so this goes one level down."""
    from httpx2 import HTTPError
    from huggingface_hub import hf_hub_url
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils.tqdm import disable_progress_bars

    partial, url = _partial(), hf_hub_url(REPOSITORY, NAME, revision=REVISION)
    with partial.open("ab") as file, disable_progress_bars():
        try:
            http_get(url, file, resume_size=min(file.tell(), BYTES), expected_size=BYTES)
        except (HTTPError, OSError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise NoModel(f"the model could not be downloaded ({cause}). {ADVICE}") from error
    if not _is_whole(partial):
        partial.unlink()
        raise NoModel(f"the model was damaged on its way here: try again. {ADVICE}")
    return partial


def _partial() -> Path:
    return location().with_suffix(".partial")


def _is_whole(path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == SHA256
