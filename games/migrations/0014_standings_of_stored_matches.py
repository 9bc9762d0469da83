"""Counts the matches that were stored before clubs had standings."""

from collections import Counter, defaultdict
from itertools import groupby
from zoneinfo import ZoneInfo

from django.db import migrations
from django.db.models import Q

from games.ranked.club_points import Player, day_of, in_tenths, points_of_a_day

PLAYER = ("user", "seat", "seat__place", "result", "left", "first_round")


def count_stored_matches(apps, schema_editor):
    deleted = set(apps.get_model("accounts", "User").objects.exclude(deleted_at=None).values_list("pk", flat=True))
    MatchPoints, PointsTotal = apps.get_model("games", "MatchPoints"), apps.get_model("games", "PointsTotal")
    for club in apps.get_model("clubs", "Club").objects.all():
        points, played = Counter(), Counter()
        for day, matches, months in days_of(club, apps.get_model("games", "Participant")):
            rows = [
                MatchPoints(club=club, match_id=match, user_id=user, day=day, month=months[match], points=float(worth))
                for user, by_match in points_of_a_day(matches).items()
                for match, worth in by_match.items()
                if user not in deleted
            ]
            for row in MatchPoints.objects.bulk_create(rows, batch_size=1000):
                for period in (row.month, "all"):
                    points[row.user_id, period] += row.points
                    played[row.user_id, period] += 1
        totals = [
            PointsTotal(club=club, user_id=user, period=period, tenths=in_tenths(points[user, period]), matches=count)
            for (user, period), count in played.items()
        ]
        PointsTotal.objects.bulk_create(totals, batch_size=1000)


def days_of(club, Participant):
    """Each day that has matches, with their players and their months."""
    people = Participant.objects.filter(club=club, match__finished_at__isnull=False)
    people = people.exclude(match__kind_name="challenge")
    if club.slug == "main":
        people = people.filter(Q(match__kind_name="ranked") | Q(match__table__public=True))
    rows = people.order_by("match__finished_at").values_list("match__finished_at", "match", *PLAYER).iterator()
    zone = ZoneInfo(club.time_zone)
    for day, of_the_day in groupby(rows, lambda row: day_of(row[0].astimezone(zone))):
        matches, months = defaultdict(list), {}
        for finished_at, match, *facts in of_the_day:
            matches[match].append(Player(*facts))
            months[match] = f"{finished_at.astimezone(zone):%Y-%m}"
        yield day, matches, months


class Migration(migrations.Migration):
    dependencies = [("games", "0013_standings_and_ranked_hour")]
    operations = [migrations.RunPython(count_stored_matches, migrations.RunPython.noop)]
