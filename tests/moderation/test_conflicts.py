"""Nobody wins a ranked match by moderating it."""

import pytest

from games.models import Match
from games.models.ranked import Rating
from games.services import archive, logs
from moderation.models import Report
from tests.games.matches import stored_match
from tests.moderation.steps import rows, running_table

SANCTION = {"ground": "cheating", "lasts": "24"}


def ways_to_shut_out(club, table, player):
    return {
        "remove from the table": (club.url("mod_remove_player", table.id, player.pk), SANCTION),
        "ban": (club.url("mod_player", player.pk), SANCTION | {"kind": "ban"}),
        "refuse the name": (club.url("mod_player", player.pk), SANCTION | {"kind": "refusal"}),
        "remove from the club": (club.url("club_member", player.pk), {"do": "remove"}),
        "filter the name": (club.url("mod_words"), {"words": player.username}),
    }


WAYS = ["remove from the table", "ban", "refuse the name", "remove from the club", "filter the name"]


@pytest.mark.parametrize("way", WAYS)
def test_a_ranked_match_is_void_if_one_player_shuts_another_out(
    committed, client_for, club, moderator, troll, administrator, way
):
    table = running_table(club, moderator, troll, kind="ranked")
    with committed():
        client_for(moderator).post(*ways_to_shut_out(club, table, troll)[way])
    archive.archive_table(table.id)
    assert [match.void for match in rows(Match)] == ["conflict"] and not rows(Rating, matches__gt=0)
    (report,) = rows(Report)
    assert (report.case.subject, report.table) == (moderator, table)
    assert "Shut out their own ranked opponent" in client_for(administrator).get("/mod/site/").text


@pytest.mark.parametrize("way", ["remove from the table", "ban"])
def test_a_match_goes_on_when_the_moderator_is_not_in_it_or_it_is_casual(
    committed, client_for, club, moderator, member, troll, way
):
    tables = [running_table(club, troll, member, kind="ranked"), running_table(club, troll, moderator)]
    for table in tables:
        with committed():
            client_for(moderator).post(*ways_to_shut_out(club, table, troll)[way])
    assert [logs.look(table).seats[0].left for table in tables] == [True, True]
    assert "conflict" not in [logs.look(table).ending for table in tables] and not rows(Report)


def test_a_warning_or_a_mute_voids_nothing(client_for, club, moderator, troll):
    table = running_table(club, moderator, troll, kind="ranked")
    for kind in ("warning", "mute", "bar"):
        client_for(moderator).post(club.url("mod_player", troll.pk), SANCTION | {"kind": kind})
    assert logs.look(table).ending is None


def test_an_owner_cannot_close_or_void_a_ranked_match_of_their_own(client_for, club, owner, troll):
    table, lost = running_table(club, troll, owner, kind="ranked"), stored_match(club, [owner, troll], "ranked")
    for route, table_id in [("mod_close_table", table.id), ("mod_void", lost.table_id)]:
        client_for(owner).post(club.url(route, table_id), {"reason": "I was behind"})
    assert logs.look(table).ending is None and not rows(Match, pk=lost.pk)[0].void
