"""Runs inside an empty site, and puts a little of everything into it. Every person in it is made up."""

import json
from datetime import UTC, datetime, time, timedelta

from allauth.account.models import EmailAddress
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from accounts import family, friends
from accounts.blocks import block
from accounts.models import QueuedMail, User
from accounts.preferences import update_preferences
from accounts.services import delete_account, set_address
from clubs import joining, pinned_notice
from clubs.models import BanLink, Sanction
from clubs.scope import all_clubs, club_scope
from events.services import corrections, entries
from games.engine.moves import Call, Play
from games.engine.record import write_record
from games.engine.replay import outcome
from games.engine.rules import Rules
from games.live import entries as e
from games.live.fold import fold
from games.live.history import history
from games.live.store import to_row
from games.models import Match, Room, Table
from games.models.challenges import Audience
from games.models.chat import Message, Phrase
from games.models.inbox import Subscription
from games.services import codes
from games.services.history import uploads
from games.services.ranked import hour, queue
from games.services.rooms import door
from games.services.simulated import store
from games.services.tables import person_of
from moderation.services import sanctions, site
from moderation.services import tables as moderated
from nertz_site.celery import app
from nertz_site.demo import moderation, people
from nertz_site.demo.sample import Sample
from social.services import inviting
from tests.events import steps as events
from tests.games.challenges.attempts import challenge_in, play
from tests.games.matches import stored_match
from tests.pads.steps import saved_pad
from tests.releases import logs
from tests.releases.figures import cards_on, figures
from tests.social.steps import befriend
from tests.walker.world import quick_daily

PASSWORD = "a password from long ago"
FAR_OFF = datetime(2999, 1, 1, tzinfo=UTC)
HOUSE_RULES = Rules(nertz_size=5, flip=1, max_rounds=2, handicap=True, king_bonus=5, dead_heat_ms=100)
OUR_APPS = ("accounts", "clubs", "games", "pads", "events", "social", "moderation")


def fill():
    """Prints what the tests will expect, the logs' rows, and a record."""
    app.conf.CELERY_TASK_ALWAYS_EAGER = True  # so that nothing is written after the figures are taken
    call_command("migrate", verbosity=0)
    sample = Sample(size=0)
    for fill_part in (people.fill_players, people.fill_clubs, moderation.fill_moderation):
        fill_part(sample)
    (main, players), (league, members) = list(sample.members.items())[:2]
    zoe, guest = _sign_up(players[0]), User.objects.create_user("Gus", is_guest=True)
    joining.accept_invite(league, joining.create_invite(league, members[0], None).token, zoe)
    match = _play(main, league, zoe, guest, players)
    challenge, daily = _challenge(main, zoe, guest, players[1])
    saved_pad(main, zoe, players[1])
    finished, under_way = _hold_events(main, zoe, players)
    _make_friends(main, zoe, players)
    _administer(main, zoe, players)
    QueuedMail.objects.create(user=zoe, address=zoe.email, subject="Hello", body="Your turn", due_at=FAR_OFF)

    running = logs.running_log(*map(person_of, (zoe, guest, players[2])), at=int(timezone.now().timestamp() * 1000))
    closed = logs.closed_log(running)
    # The archive is behind both logs, as it can be when a server is stopped.
    table, closed_table = (store(main, logs.first_round(running)) for _ in range(2))
    _open_a_room(main, zoe, table)
    with club_scope(main):
        Message.objects.create(club=main, table=table, author=guest, phrase=Phrase.LUCK)
        record = match.record()
        uploads.keep(main, write_record(history(running).record()))
        queue.join(zoe, main)

    with all_clubs():
        models = [model for label in OUR_APPS for model in apps.get_app_config(label).get_models()]
        assert not (empty := [model for model in models if not model.objects.exists()]), f"Fill these too: {empty}"
        pages = [match.url for match in Match.objects.exclude(kind_name="challenge")]
    pages += [main.url(route, match.table_id, 1) for route in ("replay", "review")]
    pages += [main.url(route, zoe.pk) for route in ("player", "player_csv")]
    pages += [challenge.url, daily.url, table.url, "/leaderboard/", "/ladder/", "/inbox/", "/accounts/data/"]
    pages += [league.url("club_members"), "/mod/", "/mod/cases/1/", "/mod/site/log/"]
    pages += [finished.url, finished.url + "results.json", under_way.url, under_way.url + "organize/"]
    pages += ["/events/", "/friends/"]
    expected = {
        "login": {"name": zoe.username, "password": PASSWORD},
        "guest": {"name": guest.username, "cookie": settings.SESSION_COOKIE_NAME, "session": _session_of(guest)},
        "pages": pages,
        "running": {"table": table.id, "host": zoe.pk, "cards": cards_on(fold(running)), "plays": logs.LAST_CARDS},
        "archived": {table.id: _result(_won(running)), closed_table.id: _result(closed)},
        "event": under_way.pk,
        "record": outcome(record),
        "figures": figures(),
    }
    rows = {
        id: [to_row(entry).decode() for entry in log] for id, log in [(table.id, running), (closed_table.id, closed)]
    }
    print(json.dumps([expected, rows, write_record(record).decode()]))


def _sign_up(blocked):
    zoe = User.objects.create_superuser("Zoë 李", password=PASSWORD)
    set_address(zoe, "zoe@example.org")
    EmailAddress.objects.update(verified=True)
    Subscription.objects.create(user=zoe, time_zone="Europe/Oslo", origin="https://nertz.example.org")
    update_preferences(zoe, {"four_colour": True, "theme": "dark", "back": 3})
    block(zoe, blocked)
    return zoe


def _session_of(user):
    browser = Client()
    browser.force_login(user)
    session = browser.session
    session.set_expiry(FAR_OFF)
    session.save()
    return session.session_key


def _play(main, league, zoe, guest, players):
    stored_match(main, [zoe], "ladder", levels=[10], bots=[1, 1])
    stored_match(league, [zoe, players[1]], "ranked", levels=[9, 5], seed="1")
    stored_match(main, [zoe, players[1], players[10]], "ranked", bots=[4], seed="2")
    moderated.void(stored_match(main, players[1:3], "ranked", seed="3"), zoe, "They shared a screen.")
    return stored_match(main, [zoe, guest], bots=[6], rules=HOUSE_RULES)


def _challenge(club, zoe, guest, friend):
    challenge = challenge_in(club, zoe, friend)
    for user in (zoe, friend):
        play(challenge, user)
    challenge_in(club, zoe, guest, audience=Audience.LINK)
    return challenge, play(quick_daily(club, zoe), zoe).challenge


def _open_a_room(club, zoe, running):
    with club_scope(club):
        room = Room.objects.create(club=club, name="Zoë’s Fridays", named_by=zoe, owner=zoe)
        Table.objects.filter(pk=stored_match(club, [zoe], bots=[1]).table_id).update(room=room)
        Table.objects.filter(pk=running.pk).update(room=room, number=2)
        door.admit(room, [zoe.pk])
        codes.give_code(room)


def _hold_events(club, zoe, players):
    """A knockout with a corrected final, and a league with real cards that is in the middle of its first matchday."""
    knockout = events.event_in(club, zoe, [zoe, *players[1:6]], "knockout")
    league = events.event_in(club, zoe, players[1:4], "league", way="real_cards", best_of=2, rounds=2)
    with club_scope(club):
        events.start(knockout)
        for _ in range(2):
            events.play_stage(knockout)
        [final] = events.tables(knockout, 2)
        reversed_places = {seat.entry_id: 4 - seat.index for seat in final.seats.all()}
        corrections.correct(final, zoe, reversed_places, "The cards were counted twice.")
        entries.add_name(league, zoe, "Abuela Inés")
        events.write_round(events.start(league)[0], zoe)
        events.sweep(league)
    return knockout, league


def _make_friends(club, zoe, players):
    befriend(zoe, players[1])
    friends.ask(players[2], zoe)
    with club_scope(club):
        inviting.to_challenge(club, players[1], zoe)


def _administer(club, zoe, players):
    family.lock(players[7], "2468")
    with club_scope(club):
        pinned_notice.pin(club, zoe, "League night is Friday.")
        hour.set_hour(club, zoe, [1, 4], time(19), "Europe/Oslo")
    site.change_settings(zoe, registration_open=True, notice="Welcome back ♠")
    sanctions.impose(club, zoe, players[8], Sanction.Kind.RENAME, "That is somebody’s full name.")
    ban = sanctions.impose(None, zoe, players[9], Sanction.Kind.BAN, "Spam.", timedelta(days=30))
    BanLink.objects.create(ban=ban, user=players[11], through=BanLink.Through.BROWSER)
    delete_account(players[10])


def _won(running):
    at = running[-1].at
    return [*running, *(e.Moved(at, 0, move) for move in [*(Play(card, "f") for card in logs.LAST_CARDS), Call()])]


def _result(log):
    table = fold(log)
    return {"ending": table.ending, "totals": table.totals}
