import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from clubs.scope import all_clubs
from games.engine.cards import DECK
from games.engine.record import MAX_BYTES
from games.models.statistics import Upload, UploadedRound
from games.services.history import uploads
from games.tasks.uploads import forget_old_uploads
from games.views import matches

RECORDS = Path(__file__).parents[1] / "engine" / "records"
STALL = {"t": 0, "do": "stall"}


def record(*rounds, names=("North", "South"), **keys):
    """Each round is its events."""
    played = [{"decks": [" ".join(DECK)] * 2, "events": events} for events in rounds]
    seats = [{"name": name} for name in names]
    return json.dumps({"format": "nertz-record", "version": 1, "seats": seats, "rounds": played} | keys).encode()


@pytest.fixture
def upload(client, club):
    return lambda data: client.post(club.url("upload"), {"record": SimpleUploadedFile("game.json", data)}, follow=True)


def refusal(response):
    return response.context["form"].errors["record"][0]


def test_an_uploaded_record_has_its_known_totals_a_replay_and_a_review(upload, client):
    page = upload((RECORDS / "relaxed-3.json").read_bytes())
    assert list(page.context["totals"]) == json.loads((RECORDS / "relaxed-3.outcome.json").read_text())["totals"]
    assert [client.get(f"{page.request['PATH_INFO']}2/{route}/").status_code for route in ("replay", "review")] == [
        200
    ] * 2


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + record([]),
        record([{"t": 5, "seat": 1, "do": "play", "card": "as", "to": "w" + "9" * 99, "pile": 10**40}]),
        record([STALL], names=["<script>alert(1)</script>", "\0" + "x" * 5000]),
        record([STALL], names=["", "\ud800"]),
    ],
    ids=["unplayed", "illegal", "markup", "nameless"],
)
def test_an_odd_but_valid_record_opens_on_every_page(upload, client, data):
    url = upload(data).redirect_chain[0][0]
    for page in map(client.get, (url, f"{url}1/replay/", f"{url}1/review/")):
        assert page.status_code == 200 and "<script>alert" not in page.text and "x" * 41 not in page.text


def test_a_name_is_shown_as_typed(upload):
    assert "علی\u200cرضا" in upload(record([STALL], names=["علی\u200cرضا", "South"])).text


def test_a_record_without_rounds_says_so(upload):
    assert "No round was finished" in upload(record()).text


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\x89PNG\r\n",
        record(version=3),
        record(rules={"flip": 9}),
        record([{"t": 1, "seat": 2, "do": "flip"}]),
        record([], []),
        b" " * (MAX_BYTES + 1),
    ],
    ids=["empty", "picture", "newer", "rule", "seat", "after-open-round", "too-large"],
)
def test_a_bad_record_gets_the_message_of_the_replay_command(upload, data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_bytes(data)
    with pytest.raises(SystemExit):
        call_command("replay", "game.json")
    assert refusal(upload(data)) == capsys.readouterr().err.strip()
    with all_clubs():
        assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (record(*[[STALL]] * 201), "200 rounds"),
        (record([STALL] * 10_001), "10,000 events in a round"),
        (record([{"t": 0, "do": "rotate"}] * 101), "100 rotations"),
        (record([{"t": 10**30, "do": "stall"}]), "21,600,000 milliseconds"),
    ],
    ids=["rounds", "events", "rotations", "time"],
)
def test_a_record_that_would_take_too_much_work_is_refused_with_the_limit(upload, data, limit):
    assert f"at most {limit}" in refusal(upload(data))


@pytest.mark.parametrize("filling", [b"{}", b"[]", b"0"])
def test_16_mb_of_nothing_are_refused_unread(upload, monkeypatch, filling):
    monkeypatch.delattr(uploads, "read_record")
    events = b",".join([filling] * (MAX_BYTES // (len(filling) + 1) - 1000))
    assert "at most 150,000 events" in refusal(upload(record(["here"]).replace(b'"here"', events)))


def test_uploads_are_limited_by_the_hour_and_large_ones_more(upload, monkeypatch):
    monkeypatch.setattr(matches, "UPLOADS_AN_HOUR", 3)
    monkeypatch.setattr(matches, "LARGE_UPLOADS_AN_HOUR", 1)
    large = record() + b" " * matches.LARGE_BYTES
    assert upload(large).redirect_chain
    assert "over 1 MB" in refusal(upload(large))
    assert upload(record()).redirect_chain
    assert "3 records per hour" in refusal(upload(record()))


def test_an_upload_stays_in_its_club_is_not_listed_and_is_forgotten(upload, client, club, other_club, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_KEPT", 2)
    urls = [upload(record([STALL])).redirect_chain[0][0] for _ in range(3)]
    assert [client.get(url).status_code for url in urls] == [404, 200, 200]
    assert client.get(urls[2].replace(club.slug, other_club.slug)).status_code == 404
    assert "No matches yet" in client.get(club.url("history")).text
    with all_clubs():
        Upload.objects.update(created_at=timezone.now() - uploads.KEPT_FOR)
    assert client.get(urls[2]).status_code == 404
    forget_old_uploads()
    with all_clubs():
        assert not UploadedRound.objects.exists()
