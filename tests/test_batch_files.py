from pathlib import Path

import pytest

from rotowalk.client.click_table import read_clicks
from rotowalk.client.ledger import FILE, Ledger
from rotowalk.errors import BadInput

VIDEO = Path("mäuse 9.41\u202fPM.mp4")


@pytest.mark.parametrize(
    "row", ["Mäuse 9.41 PM,252,220", "ma\u0308use\xa09.41 PM.mp4,2.520000e+02,2.2E2"]
)
def test_names_and_numbers_are_read_as_people_and_programs_write_them(row, tmp_path):
    (table := tmp_path / "clicks.csv").write_text(f"video,x,y\n{row}\n", encoding="utf-8")
    assert read_clicks(table, [VIDEO]) == {VIDEO: [[0, 252, 220, 1]]}


def test_what_may_be_thousands_is_not_guessed_at(tmp_path):
    (table := tmp_path / "clicks.csv").write_text("video;x;y\na;1,250;3\n")
    with pytest.raises(BadInput, match="line 2: x is '1,250'"):
        read_clicks(table, [Path("a.mp4")])


def test_a_ledger_goes_on_after_half_a_line(tmp_path):
    Ledger(tmp_path).note("a", video="1", session="2")
    with (tmp_path / FILE).open("a") as file:
        file.write('\n["a", {"vid')
    Ledger(tmp_path).note("a", session="3")
    assert Ledger(tmp_path).entries == {"a": {"video": "1", "session": "3"}}
