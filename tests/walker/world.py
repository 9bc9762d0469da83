"""A club with something of every kind in it, and what would give each thing away."""

from datetime import time, timedelta

import msgspec
from django.apps import apps
from django.utils import timezone

from accounts.models import User
from clubs.audit import record
from clubs.models import Club, Invite, JoinRequest, Membership, Role, Sanction
from clubs.scope import club_scope
from events.services import entries, organizing
from games.bots.profile import Profile
from games.engine.record import write_record
from games.models.challenges import Audience
from games.models.ranked_hour import RankedHour
from games.services import runtime
from games.services.history import uploads
from games.services.ranked import queue
from moderation.services import sanctions
from social.models import Invitation
from tests.events.steps import event_in, play_stage, start
from tests.games.challenges.attempts import challenge_in, play
from tests.games.matches import stored_match
from tests.games.tables import table_for
from tests.moderation.steps import case_about, say
from tests.pads.steps import saved_pad

WORDS = {
    "description": "Hidden description",
    "notice": "Hidden notice",
    "word list": "hiddenword",
    "player": "Hidden Player",
    "applicant": "Hidden Applicant",
    "chat": "Hidden chat",
    "report": "Hidden report",
    "sanction": "Hidden sanction",
    "appeal": "Hidden appeal",
    "audit log": "Hidden entry",
    "upload": "Hidden uploader",
    "event title": "Hidden cup",
    "event description": "Hidden prize",
    "entrant": "Hidden Uncle",
    "name on a pad": "Hidden Granny",
}
MODELS = [Club, *(model for model in apps.get_models() if any(field.name == "club" for field in model._meta.fields))]


def quick_daily(club, creator):
    """Spares the search for a deal that can be finished."""
    daily = challenge_in(club, creator)
    daily.audience, daily.day, daily.creator = Audience.DAILY, timezone.now().date(), None
    with club_scope(club):
        daily.save()
    return daily


class World:
    """Accounts are site-wide, so `member`'s name is no secret from whoever has their id. `player`'s id is never sent,
    and they take part in everything, so their name shows wherever a list or a result gets out."""

    def __init__(self, club, owner, member):
        self.club, self.owner, self.member = club, owner, member
        club.description, club.extra_words = WORDS["description"], WORDS["word list"]
        club.notice = WORDS["notice"]
        club.save()
        self.player = player = User.objects.create_user(WORDS["player"])
        with club_scope(club):
            for user, role in [(owner, Role.OWNER), (member, Role.MEMBER), (player, Role.MEMBER)]:
                Membership.objects.get_or_create(club=club, user=user, defaults={"role": role})
            self._play(owner, player)
            self._challenge(owner, player)
            self._compete(owner, player)
            self._moderate(owner, player)
        ids = {"table": self.table.id, "match": self.match.table_id, "challenge": self.challenge.id}
        self.markers = WORDS | ids | {"name": club.name, "link": club.url("home")}
        self.markers |= {"code": self.room.spaced_code, "room": self.room.key, "invitation": self.invite.token}
        self.markers |= {"pad": self.pad.id, "event": self.event.id, "past event": self.past_event.id}

    def _play(self, owner, player):
        club, people = self.club, [player, self.member]
        self.table = table_for(club, owner, *people, bots=[Profile(3)], size=5, public=True)
        self.room = self.table.room
        self.invitation = Invitation.objects.create(club=club, sender=player, receiver=owner, room=self.room)
        self.message = say(self.table, player, WORDS["chat"])
        self.match = stored_match(club, people, "ranked")
        stored_match(club, [player], "ladder", levels=[10], bots=[1] * 3)
        played = self.match.record()
        seats = tuple(msgspec.structs.replace(seat, name=WORDS["upload"]) for seat in played.seats)
        self.upload = uploads.keep(club, write_record(msgspec.structs.replace(played, seats=seats)))
        self.pad = saved_pad(club, owner, player, names=["Ann", "Bob", WORDS["name on a pad"]])
        queue.join(player, club)
        RankedHour.objects.create(club=club, weekdays=[4], time=time(20), time_zone="UTC")

    def _challenge(self, owner, player):
        self.challenge = challenge_in(self.club, player, audience=Audience.CLUB)
        self.attempt = play(self.challenge, owner).table
        self.day = play(quick_daily(self.club, player), player).challenge.day

    def _compete(self, owner, player):
        """One event is over. The other has not started, but its first stage is seated."""
        words = {"title": WORDS["event title"], "description": WORDS["event description"]}
        self.past_event = event_in(self.club, owner, [player, self.member], way="real_cards", stage_count=1, **words)
        entries.add_name(self.past_event, owner, WORDS["entrant"])
        start(self.past_event)
        play_stage(self.past_event)
        self.event = event_in(self.club, owner, [player, self.member], **words)
        self.stage = self.event.stages.first()
        organizing.seat_stage(self.stage, owner)
        self.stage_table, self.entry = self.stage.tables.get(), self.event.entries.get(user=self.member)

    def _moderate(self, owner, player):
        club, member = self.club, self.member
        self.invite = Invite.objects.create(club=club, created_by=owner)  # the default club would refuse to make one
        self.applicant = User.objects.create_user(WORDS["applicant"])
        JoinRequest.objects.create(club=club, user=self.applicant)
        self.case = case_about(member, club, player, note=WORDS["report"], table=self.table)
        self.sanction = sanctions.impose(club, owner, member, Sanction.Kind.MUTE, WORDS["sanction"], timedelta(days=1))
        sanctions.appeal(self.sanction, member, WORDS["appeal"])
        record(club, owner, "noted", member, WORDS["audit log"])

    def rows(self, model):
        own = {"pk" if model is Club else "club": self.club.pk}
        return list(model._base_manager.filter(**own).order_by("pk").values_list())

    def log(self):
        return runtime.run(lambda hub: hub.store.read(self.table.id))
