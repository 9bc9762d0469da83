"""Reviews the rounds that were stored before rounds were reviewed as they are archived."""

from zoneinfo import ZoneInfo

import msgspec
from django.db import migrations

from games.engine.record import RoundRecord
from games.engine.round import deal
from games.engine.rules import Rules
from games.study.bests import key_for_bests
from games.study.figures import figures, monday_of
from games.study.steps import steps


def review_stored_rounds(apps, schema_editor):
    def rows(name):
        return apps.get_model("games", name).objects

    known_deals = set(rows("Entrant").filter(challenge__known=True).values_list("table", flat=True))
    own_rounds = rows("OwnRound").filter(participant__user__deleted_at=None, reviewed=None)
    for own in own_rounds.select_related("club", "round__match", "participant__seat").iterator(200):
        round, match, seat = own.round, own.round.match, own.participant.seat.index
        rules, record = Rules(**match.rule_changes), msgspec.convert(round.play, RoundRecord)
        first = deal(rules, record.piles, round.nertz_sizes)
        if found := figures(first, list(steps(first, record.events)), seat, round.duration_ms):
            known_deal = match.table_id in known_deals
            rows("ReviewedRound").create(
                club=own.club,
                own=own,
                user_id=own.participant.user_id,
                ended_at=round.ended_at,
                week=monday_of(round.ended_at.astimezone(ZoneInfo(own.club.time_zone)).date()),
                void=bool(match.void and match.ending),
                bests_key=key_for_bests(rules, round.nertz_sizes[seat], known_deal=known_deal),
                **msgspec.to_builtins(found),
            )


class Migration(migrations.Migration):
    dependencies = [("games", "0015_progress")]

    operations = [migrations.RunPython(review_stored_rounds, migrations.RunPython.noop)]
