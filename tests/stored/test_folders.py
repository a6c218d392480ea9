"""Data folders that released versions wrote. None of them may ever be changed or removed."""

import json
import shutil
from importlib.resources import files

import pytest

from rotowalk.store import accounts
from tests.processes import NO_MODEL, serving
from tests.service.api import Api, ok, pixels
from tests.stored.make_folder import FRAMES, HERE, PASSWORD

FOLDERS = sorted(HERE.glob("format-*.zip"))


def as_far_as(known, now):
    """Without the fields that have been added since."""
    if isinstance(known, dict) and isinstance(now, dict):
        return {name: as_far_as(known[name], now[name]) for name in known if name in now}
    if isinstance(known, list) and isinstance(now, list) and len(known) == len(now):
        return [*map(as_far_as, known, now, strict=True)]
    return now


def test_the_present_format_has_a_folder():
    migrations = files("rotowalk.store") / "migrations" / "versions"
    latest = max(file.name[:4] for file in migrations.iterdir() if file.name.endswith(".py"))
    assert FOLDERS[-1].stem == f"format-{latest}"


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: path.stem)
def test_a_folder_opens_whole_and_its_work_goes_on(folder, tmp_path):
    shutil.unpack_archive(folder, tmp_path)
    known = json.loads((tmp_path / "known.json").read_text())
    session, answers = known["session"], known["answers"]
    with serving(tmp_path, **NO_MODEL) as service, Api(service, known["token"]) as api:
        api.delete(
            f"/me/tokens/{accounts.digest(service.token)[: accounts.ID_LENGTH]}"
        )  # The test's.
        assert as_far_as(answers, {path: ok(api.get(path)) for path in answers}) == answers
        last = f"/videos/{answers[session]['video_id']}/frames/{FRAMES - 1}"
        assert pixels(api.get(last).content).shape == (64, 96, 3)
        assert api.post("/auth/sign-in", json={"name": "owner", "password": PASSWORD}).is_success

        before = api.mask(session, 5)
        ok(api.post(f"{session}/redo"))
        assert (api.mask(session, 5)[before == 1] == 2).all()
        ok(api.post(f"{session}/undo"))
        assert (api.mask(session, 5) == before).all()
        api.succeeded(api.propagate(session))
        api.succeeded(api.export(session, "coco"))
