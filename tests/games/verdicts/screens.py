"""What each page and download says about a person's matches."""

import csv
import io
import re

from django.test import Client

from accounts.services import personal_data
from clubs.scope import club_scope
from games.models.ranked import Standing

FILTERS = ("won", "tied", "lost", "unfinished")


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def csv_rows(club, user, **query):
    content = browser_of(user).get(club.url("player_csv", user.pk), query).content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def winners_on_page(match):
    """The names in the rows of the match's page that have the gold badge."""
    rows = re.findall(r"<tr.*?</tr>", Client().get(match.url).text, re.DOTALL)
    return [re.search(r"<bdi>(.*?)</bdi>", row)[1] for row in rows if 'gold">Won' in row]


def says(match, user):
    """The result and the place that every screen gives for this person. It fails if any two differ."""
    club, client = match.club, browser_of(user)
    [row] = [row for row in csv_rows(club, user) if row["Link"].endswith(match.url)]
    result, place = row["Result"], int(row["Place"]) if row["Place"] else None

    own = client.get(match.url).context["summary"].own
    assert (own.result, own.seat.place) == (result, place), "the match's page"
    assert (str(user) in winners_on_page(match)) == (result == "won"), "its gold badge"
    [data] = [one for one in personal_data(user)["matches"] if match.table_id in one["record"]]
    assert (data["result"], data["place"], data["won"]) == (result, place, result == "won"), "the data download"
    pages = {name: client.get(club.url("player", user.pk), {"result": name}).text for name in FILTERS}
    listing = [name for name, page in pages.items() if f'href="{match.url}"' in page]  # A personal best links below it.
    assert listing == [name for name in FILTERS if name == result]
    return result, place


def career(club, user):
    """Matches and wins, as the player's page shows them."""
    shown = Client().get(club.url("player", user.pk)).context["career"]
    return (shown.matches, shown.wins) if shown else (0, 0)


def board_wins(club, user):
    with club_scope(club):
        return Standing.objects.filter(board__kind="wins", user=user).values_list("value", flat=True).first()
