import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import games.kinds

CASCADE = django.db.models.deletion.CASCADE
RESULTS = ["won", "tied", "lost", "partial", "unfinished", "void", "unplaced"]


def row_id():
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def club():
    return models.ForeignKey(on_delete=CASCADE, related_name="+", to="clubs.club")


def of_a_kind(model):
    return [
        migrations.RenameField(model, "kind", "kind_name"),
        migrations.AlterField(
            model, "kind_name", models.CharField(choices=games.kinds.choices, max_length=12, verbose_name="kind")
        ),
        migrations.AddField(
            model,
            "fixed_rounds",
            models.BooleanField(default=False, help_text="It is a number of rounds, and has no target."),
        ),
    ]


def nertz_sizes(model):
    field = models.JSONField(default=list, help_text="Each seat’s nertz pile, as it was dealt.")
    return migrations.AddField(model, "nertz_sizes", field, preserve_default=False)


class Migration(migrations.Migration):
    dependencies = [("games", "0002_notice_codes"), migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        *of_a_kind("table"),
        *of_a_kind("match"),
        migrations.AddField(
            "match",
            "placed",
            models.PositiveIntegerField(default=0, help_text="How many took a place: seats, people or entrants."),
        ),
        migrations.AddField(
            "match",
            "void",
            models.CharField(
                blank=True,
                choices=[
                    ("unplayed", "not enough people made a move"),
                    ("interrupted", "the server lost the match"),
                    ("expired", "the table ran out of time"),
                    ("closed", "a moderator closed the table"),
                    ("conflict", "one of its players removed another"),
                    ("moderator", "a moderator voided the match"),
                ],
                help_text="Why it counts for nothing.",
                max_length=12,
            ),
        ),
        migrations.RemoveIndex("player", "games_playe_user_id_aa4b26_idx"),
        migrations.RemoveConstraint("player", "one_result_a_seat"),
        migrations.RenameModel("Player", "MatchSeat"),
        migrations.RenameField("matchseat", "seat", "index"),
        migrations.AlterModelOptions("matchseat", {"ordering": ["index"]}),
        migrations.AlterField(
            "matchseat", "match", models.ForeignKey(on_delete=CASCADE, related_name="seats", to="games.match")
        ),
        migrations.AlterField(
            "matchseat",
            "place",
            models.PositiveIntegerField(blank=True, help_text="From 1. Empty if the seat takes none.", null=True),
        ),
        migrations.AddConstraint(
            "matchseat", models.UniqueConstraint(fields=("match", "index"), name="each_seat_once")
        ),
        nertz_sizes("round"),
        nertz_sizes("uploadedround"),
        migrations.AddField(
            "round",
            "away_ms",
            models.PositiveIntegerField(default=0, help_text="How long it stood still with its people away."),
        ),
        migrations.AlterField(
            "uploadedround", "outcome", models.JSONField(help_text="How it ended, who called, and each seat’s sum.")
        ),
        migrations.AlterField(
            "uploadedround", "play", models.JSONField(help_text="The decks and the events, as in the match record.")
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                ("id", row_id()),
                ("club", club()),
                ("match", models.ForeignKey(on_delete=CASCADE, related_name="participants", to="games.match")),
                ("seat", models.ForeignKey(on_delete=CASCADE, related_name="participants", to="games.matchseat")),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("first_round", models.PositiveSmallIntegerField(default=1)),
                (
                    "rounds_played",
                    models.PositiveSmallIntegerField(default=0, help_text="In which they made a move themselves."),
                ),
                ("stand_in_ms", models.PositiveIntegerField(default=0)),
                ("result", models.CharField(choices=[(name, name.title()) for name in RESULTS], max_length=10)),
                ("left", models.BooleanField(default=False, help_text="The match is held against them as a leaver.")),
                (
                    "credited",
                    models.JSONField(blank=True, default=dict, help_text="What this match has added to their career."),
                ),
            ],
            options={
                "ordering": ["seat_id", "pk"],
                "indexes": [models.Index(fields=["user", "club", "-match"], name="matches_of_a_player")],
            },
        ),
        migrations.CreateModel(
            name="OwnRound",
            fields=[
                ("id", row_id()),
                ("club", club()),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False, on_delete=CASCADE, related_name="own_rounds", to="games.participant"
                    ),
                ),
                ("round", models.ForeignKey(on_delete=CASCADE, related_name="+", to="games.round")),
                ("duration_ms", models.PositiveIntegerField()),
                ("called", models.BooleanField()),
                ("points", models.SmallIntegerField()),
                ("cards", models.PositiveSmallIntegerField(help_text="Played to the foundations.")),
                ("races_won", models.PositiveSmallIntegerField()),
                ("races_lost", models.PositiveSmallIntegerField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("participant", "round"), name="each_own_round_once")]
            },
        ),
    ]
