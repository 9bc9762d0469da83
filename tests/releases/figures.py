"""What a site holds, in plain values. When a model changes, change the query here and never a stored figure."""

import json

import msgspec
from allauth.account.models import EmailAddress
from django.core.serializers.json import DjangoJSONEncoder

from accounts.models import Block, FormerName, FriendRequest, Friendship, SiteSettings, User
from accounts.preferences import preferences_of
from clubs.models import AuditEntry, Club, Invite, JoinRequest, Membership, Sanction
from clubs.scope import all_clubs
from events.models import Entry, Event, Stage, StageSeat, StageTable
from games.engine.replay import outcome
from games.models import Match, MatchSeat, Participant, Room, Round, Table, TableSeat
from games.models.challenges import Challenge, Entrant
from games.models.chat import Message
from games.models.inbox import Notice, Subscription
from games.models.ladder import Climb
from games.models.progress import ReviewedRound
from games.models.ranked import RankedMatch, RankedResult, Rating, Standing, Ticket
from games.models.ranked_hour import RankedHour
from games.models.rooms import RoomMember
from games.models.standings import PointsTotal
from games.models.statistics import Career, Upload
from games.services.club_rules import ranked_rules
from moderation.models import Appeal, Case, Report
from pads.models import Pad, PadSeat
from social.models import Invitation

COLUMNS = {
    "people": (User, "id username email is_guest is_active is_superuser family_mode date_joined deleted_at"),
    "addresses": (EmailAddress, "user email verified"),
    "former names": (FormerName, "user key"),
    "blocks": (Block, "blocker blocked"),
    "choices": (User, "family_pin language seen_by"),
    "friends": (Friendship, "user friend since"),
    "friend requests": (FriendRequest, "sender receiver canceled declined"),
    "invitations to play": (Invitation, "club__slug sender receiver room challenge answer"),
    "site": (SiteSettings, "registration_open notice"),
    "clubs": (Club, "slug name description time_zone listed joining extra_words allowed_words notice"),
    "members": (Membership, "club__slug user role"),
    "requests to join": (JoinRequest, "club__slug user"),
    "invitations": (Invite, "club__slug token expires"),
    "tables": (Table, "id club__slug kind_name:kind status ending"),
    "seats": (TableSeat, "table index user bot_name"),
    "rooms": (Room, "club__slug key code name owner"),
    "room members": (RoomMember, "room user"),
    "matches": (Match, "table kind_name:kind started_at finished_at ending"),
    "scores": (MatchSeat, "match__table index:seat participants__user:user total place won participants__left:left"),
    "participants": (Participant, "match__table seat__index:seat user rounds_played result left"),
    "rounds": (Round, "match__table number duration_ms"),
    "progress": (ReviewedRound, "user week points cards reaction_ms"),
    "standings": (PointsTotal, "club__slug user period tenths matches"),
    "score pads": (Pad, "club__slug keeper counted match__table"),
    "score pad seats": (PadSeat, "pad index name user"),
    "events": (Event, "club__slug organizer title format way state starts_at stage_count table_size rounds seed"),
    "entrants": (Entry, "event user partner name state place points"),
    "stages": (Stage, "event number state starts_at"),
    "stage tables": (StageTable, "stage number state table pad match__table corrected"),
    "stage seats": (StageSeat, "table entry place round_scores through"),
    "ranked hour": (RankedHour, "club__slug weekdays time time_zone"),
    "careers": (Career, "club__slug user matches wins rounds calls points cards"),
    "ladder": (Climb, "club__slug user level played"),
    "queue": (Ticket, "club__slug user"),
    "ranked matches": (RankedMatch, "match__table season match__void:void"),
    "ranked results": (RankedResult, "ranked__match__table user rated place points mu sigma"),
    "ratings": (Rating, "club__slug user mu sigma matches"),
    "leaderboards": (Standing, "club__slug board__kind user value"),
    "challenges": (Challenge, "id audience creator day rounds closes_at closed_at"),
    "attempts": (Entrant, "challenge user table points time_ms finished"),
    "notices": (Notice, "user actor text path"),
    "mail": (Subscription, "user time_zone"),
    "chat": (Message, "table author text phrase removed"),
    "uploads": (Upload, "token names"),
    "cases": (Case, "club__slug subject outcome"),
    "reports": (Report, "case reporter topic note"),
    "sanctions": (Sanction, "club__slug user kind reason expires"),
    "appeals": (Appeal, "sanction text answer"),
    "audit log": (AuditEntry, "club__slug actor action target detail created"),
}


def figures():
    """Rules and preferences are stored as changes from the defaults, so they are spelt out to catch a new default."""
    with all_clubs():
        found = {name: rows_of(model, columns) for name, (model, columns) in COLUMNS.items()}
        for seat in found["scores"].values():
            seat["left"] = bool(seat["left"])  # which a bot's seat has no participant to say
        found["preferences"] = {user.username: preferences_of(user) for user in User.objects.exclude(preferences={})}
        found["ranked rules"] = {club.slug: msgspec.to_builtins(ranked_rules(club)) for club in Club.objects.all()}
        found["replayed"] = {match.table_id: replayed(match) for match in Match.objects.all()}
    return plain(found)


def rows_of(model, columns):
    """A column that has moved is written `lookup:name`, with the name that it was first stored under."""
    lookups, names = zip(*((column.split(":")[0], column.split(":")[-1]) for column in columns.split()), strict=True)
    return {
        str(pk): dict(zip(names, row, strict=True))
        for pk, *row in model.objects.order_by("pk").values_list("pk", *lookups)
    }


def replayed(match):
    played = outcome(match.record())
    scores = [round["scores"] for round in played["rounds"]]
    assert scores == [[score.points for score in round.result.scores] for round in match.rounds.all()], match
    return {"rules": msgspec.to_builtins(match.rules), "scores": scores, "totals": played["totals"]}


def cards_on(table):
    """Of a table's state, hidden ones included."""
    hands = [{pile: getattr(hand, pile) for pile in ("nertz", "work", "stock", "waste")} for hand in table.round.hands]
    tops = [pile[-1].card for pile in table.round.foundations]
    return plain({"round": table.number, "totals": table.totals, "hands": hands, "foundations": tops})


def plain(values):
    return json.loads(json.dumps(values, cls=DjangoJSONEncoder))
