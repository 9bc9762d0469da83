"""Fills an empty PostgreSQL database with a club's worth of ranked matches, straight in SQL.

The figures are random, but the rows have the sizes and the spread that matter to a query. Every player is active and
every match is in this season, so each board is as long as it can be.
"""

import json
from unittest.mock import patch

from django.core.management import call_command
from django.db import connection, models
from django.utils import timezone

from accounts.models import FriendRequest, Friendship, User
from clubs.models import DEFAULT_NAME, DEFAULT_SLUG, Club
from clubs.scope import club_scope
from events.models import Entry, Event, Stage, StageSeat, StageTable
from events.services.plan import Plan
from games.models import Match, MatchSeat, OwnRound, Participant, Round, Table
from games.models.challenges import Challenge, Entrant
from games.models.progress import ReviewedRound
from games.models.ranked import Board, RankedMatch, RankedResult, Rating, Standing, Tie
from games.models.statistics import Career
from games.services import bulletin
from games.services.club_rules import ranked_rules
from games.study.bests import CLASSIC_KEY
from games.views.leaderboard import PAGE_SIZE

RESULTS_EACH = 10
REGULAR = 1  # the player who is looking: they are in one match of a hundred, so their own history grows too
ROUNDS_A_MATCH = 4
PLAYERS_AN_EVENT, ENTRANTS = 100, 24  # the regular has entered every fourth event
PLAYERS_A_FRIEND = 500  # which gives the regular of the larger site as many as are allowed
PERSONAL_PAGES = {
    "your home page": "/",
    "your profile": f"/player/{REGULAR}/",
    "another’s profile": f"/player/{REGULAR + 1}/",
}
# What a page must say, if it is to be timed with everything on it.
SHOWN = {
    "your home page": ["Friends online", "friend request", "-day streak", "You’re in"],
    "your profile": ["Swiss tournament", "Most cards per minute"],
    "another’s profile": ["Swiss tournament", "Invite to play"],
}
BELL = "(random() + random() + random() - 1.5)"


def pages(players: int) -> dict[str, str]:
    deep = players * 9 // 10 // PAGE_SIZE
    return {
        "rating board, with your own rank": "/leaderboard/",
        "rating board, nine tenths down": f"/leaderboard/?page={deep}",
        "season board, nine tenths down": f"/leaderboard/season/?page={deep}",
        "wins board, nine tenths down": f"/leaderboard/wins/?page={deep}",
        "fastest board, half way down": f"/leaderboard/fastest/?page={deep * 5 // 9}",
        "best round board, nine tenths down": f"/leaderboard/round/?page={deep}",
        **PERSONAL_PAGES,
        "history": "/history/",
        "history, nine tenths back": f"/history/?before={players * RESULTS_EACH // 40}",
    }


def fill(players: int) -> User:
    call_command("migrate", verbosity=0)
    club, _ = Club.objects.get_or_create(slug=DEFAULT_SLUG, defaults={"name": DEFAULT_NAME})
    _run("SET session_replication_role = replica; SET work_mem = '128MB'; SELECT setseed(0)")  # no checks of keys
    names = {"username": "'Player ' || n", "name_key": "'player' || n"}
    _insert(User, club, f"generate_series(1, {players}) n", id="n", has_played="true", **names)
    season, rules = f"{timezone.now():%Y-%m}", Board.key_of(ranked_rules(club))
    _fill_matches(club, players, season, rules)
    _fill_boards(club, season, rules)
    _fill_regulars_rounds(club)
    _fill_regulars_dailies(club)
    _fill_friends(club, players)
    _fill_events(club, players)
    _run("VACUUM ANALYZE")
    return User.objects.get(pk=REGULAR)


def bring_online(players: int) -> None:
    """One player in a hundred, which takes in all the regular's friends. Another process seems to have the sockets."""
    club = Club.objects.get(slug=DEFAULT_SLUG)
    visits = {(club.pk, user_id) for user_id in range(REGULAR + 1, players, 100)}
    with patch.object(bulletin, "PROCESS", "another"):
        bulletin.post("online", visits)


def _fill_matches(club: Club, players: int, season: str, rules: str) -> None:
    count = players * RESULTS_EACH // 4
    matches = f"generate_series(1, {count}) n"
    when = f"now() - interval '80 days' * (1 - n::float / {count})"
    alike = {"kind_name": "'ranked'", "ending": "'played'", "rule_changes": f"'{json.dumps(club.ranked_rules)}'"}
    _insert(Table, club, matches, id="'t' || n", status="'finished'", size="4", created_at=when, **alike)
    _insert(Match, club, matches, id="n", table_id="'t' || n", started_at=when, finished_at=when, placed="4", **alike)
    _insert(RankedMatch, club, matches, id="n", match_id="n", season=f"'{season}'", rules=f"'{rules}'")

    # Half of the matches go round everybody, and half are among the keener players.
    first = f"CASE WHEN n % 2 = 0 THEN n * 2 ELSE (power(random(), 3) * {players})::int END"
    user = f"CASE WHEN seat = 0 AND n % 100 = 1 THEN {REGULAR} ELSE 2 + (first + seat) % {players - 1} END"
    _run(f"""
        CREATE TEMPORARY TABLE seats AS
        SELECT n, seat, {user} AS player, 1 + (seat + luck) % 4 AS place
        FROM (SELECT n, {first} AS first, floor(random() * 4)::int AS luck FROM {matches}) m, generate_series(0, 3) seat
        ORDER BY n
    """)
    result = {"place": "place", "won": "place = 1"}
    _insert(MatchSeat, club, "seats", id="4 * n + seat", match_id="n", index="seat", total="65 - 12 * place", **result)
    person = {"user_id": "player", "result": "CASE WHEN place = 1 THEN 'won' ELSE 'lost' END", "rounds_played": "4"}
    _insert(Participant, club, "seats", match_id="n", seat_id="4 * n + seat", **person)
    result |= {
        "user_id": "player",
        "mu": f"1500 + 600 * {BELL}",
        "points": "8 - 2 * place",
        "best_round": f"20 + 15 * {BELL}",
    }
    result |= {"fastest_ms": f"CASE WHEN place < 3 THEN 140000 + 80000 * {BELL} END"}
    _insert(RankedResult, club, "seats", ranked_id="n", at=when, rated="true", **result)


def _fill_boards(club: Club, season: str, rules: str) -> None:
    _run(f"""
        CREATE TEMPORARY TABLE sums AS
        SELECT user_id, count(*) AS matches, (1500 + 600 * {BELL})::int AS rating, sum(points) AS season,
            count(*) FILTER (WHERE won) AS wins, min(fastest_ms) / 100 AS fastest, max(best_round) AS round
        FROM {RankedResult._meta.db_table} GROUP BY user_id
    """)
    own = {"user_id": "user_id", "matches": "matches"}
    _insert(Rating, club, "sums", mu="rating", played_at="now()", **own)
    _insert(Career, club, "sums", wins="wins", rounds="4 * matches", play_ms="400000 * matches", **own)
    for kind, key in {"rating": "", "season": season, "wins": "", "fastest": rules, "round": rules}.items():
        with club_scope(club):
            board = Board.objects.create(club=club, kind=kind, key=key)
        row = {"board_id": str(board.pk), "value": kind, "order": kind if kind == "fastest" else f"-{kind}"}
        _insert(Standing, club, f"sums WHERE {kind} IS NOT NULL", provisional="false", **row, **own)
    ties = f'{Standing._meta.db_table} GROUP BY board_id, "order"'
    _insert(Tie, club, ties, board_id="board_id", order='"order"', players="count(*)")


def _fill_regulars_rounds(club: Club) -> None:
    """All of them fall in the weeks that their page draws."""
    _run(f"""
        CREATE TEMPORARY TABLE rounds AS
        SELECT row_number() OVER () AS id, p.id AS participant, match_id, number, finished_at AS at,
            (140000 + 80000 * {BELL})::int AS ms, (10 + 15 * {BELL})::int AS points
        FROM {Participant._meta.db_table} p JOIN {Match._meta.db_table} m ON m.id = match_id,
            generate_series(1, {ROUNDS_A_MATCH}) number
        WHERE user_id = {REGULAR}
    """)
    outcome = {"end": "called", "caller": 0, "scores": [{"played": 15, "left": 3, "bonus": 0, "points": 9}] * 4}
    dealt = {"nertz_sizes": _json([13] * 4), "outcome": _json(outcome), "play": _json({})}
    _insert(
        Round, club, "rounds", id="id", match_id="match_id", number="number", ended_at="at", duration_ms="ms", **dealt
    )
    figures = {"duration_ms": "ms", "points": "points", "cards": "15"}
    races = {"races_won": "1", "races_lost": "1"}
    _insert(
        OwnRound,
        club,
        "rounds",
        id="id",
        participant_id="participant",
        round_id="id",
        called="true",
        **figures,
        **races,
    )
    habits = {"flipped_past": {"count": 2, "cost_ms": 6000, "worst": {"t": 9000, "card": "AS", "cost_ms": 3000}}}
    figures |= {"call_ms": "ms", "cards_per_minute": "15 * 60000.0 / ms", "plays": "20", "reaction_ms": "ms / 100"}
    figures |= {"ended_at": "at", "week": "date_trunc('week', at)", "bests_key": f"'{CLASSIC_KEY}'"}
    _insert(ReviewedRound, club, "rounds", own_id="id", user_id=str(REGULAR), habits=_json(habits), **figures)


def _fill_regulars_dailies(club: Club) -> None:
    """An unbroken streak up to yesterday, with a day for each five of their matches, whose tables it borrows."""
    _run(f"""
        CREATE TEMPORARY TABLE days AS
        SELECT match_id AS n, current_date - (row_number() OVER (ORDER BY match_id DESC))::int AS day
        FROM {Participant._meta.db_table} WHERE user_id = {REGULAR} AND match_id % 500 = 1
    """)
    deal = {"audience": "'daily'", "rounds": "1", "bots": _json([{}] * 3), "deals": _json([])}
    _insert(Challenge, club, "days", id="'d' || n", day="day", closes_at="day + 1", closed_at="day + 1", **deal)
    attempt = {"user_id": str(REGULAR), "rounds_played": "1", "finished": "true"}
    _insert(Entrant, club, "days", challenge_id="'d' || n", table_id="'t' || n", **attempt)


def _fill_friends(club: Club, players: int) -> None:
    """Everybody has two. The regular's friends and waiting requests grow with the site."""
    others = f"SELECT n AS one, n + 1 AS other FROM generate_series({REGULAR + 1}, {players - 1}) n"
    regulars = f"SELECT {REGULAR}, n FROM generate_series({REGULAR + 1}, {players}, {PLAYERS_A_FRIEND}) n"
    for user, friend in [("one", "other"), ("other", "one")]:
        _insert(Friendship, club, f"({others} UNION {regulars}) f", user_id=user, friend_id=friend, since="now()")
    senders = f"generate_series({REGULAR + 2}, {players}, {10 * PLAYERS_A_FRIEND}) n"
    _insert(FriendRequest, club, senders, sender_id="n", receiver_id=str(REGULAR))


def _fill_events(club: Club, players: int) -> None:
    """Swisses of three stages. The last four are still to come, and the regular is in one of those."""
    count = players // PLAYERS_AN_EVENT
    _run(f"""
        CREATE TEMPORARY TABLE events AS
        SELECT n, n <= {count - 4} AS is_over, now() + interval '1 day' * (n - {count - 4}) - interval '1 hour' AS at
        FROM generate_series(1, {count}) n;
        CREATE TEMPORARY TABLE entries AS
        SELECT n, is_over, seat, n * {ENTRANTS} + seat AS id,
            {REGULAR} + seat + CASE WHEN n % 4 = 0 THEN 0 ELSE n * {ENTRANTS} END AS player
        FROM events, generate_series(0, {ENTRANTS - 1}) seat
    """)
    plan = Plan(format="swiss", starts_at=timezone.now()).fields()
    planned = {name: f"'{value}'" for name, value in plan.items() if isinstance(value, str | int)}
    times = {
        "starts_at": "at",
        "series_starts_at": "at",
        "created_at": "now()",
        "ended_at": "CASE WHEN is_over THEN at END",
    }
    _insert(Event, club, "events", id="'e' || n", state=_if_over("finished", "upcoming"), **planned, **times)
    result = {"place": "CASE WHEN is_over THEN seat + 1 END", "points": "CASE WHEN is_over THEN 12 END"}
    _insert(Entry, club, "entries", id="id", event_id="'e' || n", user_id="player", created_at="now()", **result)

    stages, stage_id = "generate_series(1, 3) stage", "3 * n + stage"
    stage = {"event_id": "'e' || n", "number": "stage", "starts_at": "at", "state": _if_over("finished", "pending")}
    _insert(Stage, club, f"events, {stages}", id=stage_id, **stage)
    seats, table_id = f"entries, {stages} WHERE is_over", f"({stage_id}) * {ENTRANTS} + seat / 4"
    table = {"stage_id": stage_id, "number": "seat / 4 + 1", "state": "'finished'"}
    _insert(StageTable, club, f"{seats} AND mod(seat, 4) = 0", id=table_id, **table)
    _insert(StageSeat, club, seats, table_id=table_id, entry_id="id", index="mod(seat, 4)", place="mod(seat, 4) + 1")


def _if_over(state: str, otherwise: str) -> str:
    return f"CASE WHEN is_over THEN '{state}' ELSE '{otherwise}' END"


def _json(value: object) -> str:
    return f"'{json.dumps(value)}'"


def _insert(model: type[models.Model], club: Club, source: str, **expressions: str) -> None:
    """A row for each row of `source`. A column without an expression gets the model's default."""
    columns, defaults = dict(expressions), []
    for field in model._meta.concrete_fields:
        if field.column not in columns and not field.primary_key:
            columns[field.column] = "%s"
            default = club.pk if field.name == "club" else field.get_default()
            defaults.append(field.get_db_prep_save(default, connection))
    names, values = ", ".join(f'"{column}"' for column in columns), ", ".join(columns.values())
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {model._meta.db_table} ({names}) SELECT {values} FROM {source}", defaults)


def _run(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)
