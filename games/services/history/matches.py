"""Finding stored matches. Every page, list and download of them starts from `unsealed`, and reads stored verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, FilteredRelation, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.dispatch import receiver
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.search import matching, namesakes
from accounts.signals import collect_data
from clubs.models import DEFAULT_SLUG, Club, Membership
from clubs.permissions import Visitor
from clubs.scope import all_clubs
from games import kinds
from games.live.verdict import Result
from games.models import Match, MatchSeat, Participant
from games.models.challenges import Entrant
from games.models.ranked import RankedResult
from games.models.statistics import Career
from games.words import bot_name

DECIDED = (Result.WON, Result.TIED, Result.LOST)
DAILIES_SHOWN = 7


@dataclass(frozen=True)
class Summary:
    match: Match
    seats: list[MatchSeat]  # by place, each with its participants
    own: Participant | None
    is_daily: bool

    @property
    def title(self) -> str:
        return _("Daily deal") if self.is_daily else str(self.match.kind.label)

    @property
    def unfinished(self) -> bool:
        return any(one.result == Result.UNFINISHED for seat in self.seats for one in seat.participants.all())


def unsealed() -> QuerySet[Match]:
    """The one gate: a match that would give a deal away does not pass it."""
    shown = Q(kind_name__in=kinds.names(lambda kind: not kind.seal))
    for kind in kinds.KINDS.values():
        if kind.seal:
            shown |= Q(kind_name=kind.name) & kind.seal.opened
    return Match.objects.filter(shown)


def finished() -> QuerySet[Match]:
    """Newest first. A running table's id is its invitation, so its match is not listed."""
    return unsealed().filter(finished_at__isnull=False).order_by("-id")


def listed_to(viewer: Visitor, matches: QuerySet[Match]) -> QuerySet[Match]:
    """A match by invitation is listed only to its players, and to the members of any club but the default one."""
    listed = Q()
    for kind in kinds.KINDS.values():
        listed |= Q(kind_name=kind.name) & kind.public_matches
    if isinstance(viewer, User):
        joined = Membership.objects.filter(user=viewer).exclude(club__slug=DEFAULT_SLUG)
        played = Participant.objects.filter(user=viewer, match=OuterRef("pk"))
        listed |= Q(club__in=joined.values("club")) | Q(Exists(played))
    return matches.filter(listed)


def club_history() -> QuerySet[Match]:
    return finished().filter(kind_name__in=kinds.names(lambda kind: kind.in_club_history))


def matches_of(
    user: User, clubs: Sequence[Club], opponent: str = "", kind: str = "", result: str = ""
) -> QuerySet[Match]:
    """`kind` is "ranked" or "unranked", and `result` is one of the verdict's."""
    theirs = Q(participants__user=user, participants__club__in=[club.pk for club in clubs])
    matches = finished().alias(own=FilteredRelation("participants", condition=theirs))
    matches = matches.filter(Q(own__result=result) if result else Q(own__isnull=False))
    if kind:
        matches = matches.filter(kind_name__in=kinds.names(lambda one: one.rated == (kind == "ranked")))
    if not opponent:
        return matches
    # A whole name means just those who have it, so that Ann's matches come without Anna's.
    if (named := namesakes(opponent, User.objects.all())).exists():
        person = Q(user__in=named)
        bot = Q(bot_name__iexact=opponent) | Q(bot_name__iendswith=f" {opponent}")  # "Panda" is "Pip the Panda"
        bot |= Q(typed_name__iexact=opponent)
    else:
        person, bot = matching(opponent, "user__username"), matching(opponent, "bot_name", "typed_name")
    people = Participant.objects.filter(person, match=OuterRef("pk")).exclude(user=user)
    return matches.filter(Exists(people) | Exists(MatchSeat.objects.filter(bot, match=OuterRef("pk"))))


def summaries(matches: QuerySet[Match], user_id: int | None) -> list[Summary]:
    """In five queries, however many. `user_id` says who is `own`."""
    seats = Prefetch("seats", MatchSeat.objects.order_by(F("place").asc(nulls_last=True), "-total", "index"))
    people = Prefetch("seats__participants", Participant.objects.select_related("user"))
    rows = list(matches.select_related("club").prefetch_related(seats, people))
    attempts = Entrant.objects.filter(table__in=[match.table_id for match in rows])
    dailies = set(attempts.exclude(challenge__day=None).values_list("table", flat=True))
    results = RankedResult.objects.filter(ranked__match__in=rows, rated=True).select_related("ranked")
    ratings = {(result.ranked.match_id, result.user_id): result for result in results}

    def summary(match: Match) -> Summary:
        participants = [participant for seat in match.seats.all() for participant in seat.participants.all()]
        for participant in participants:
            participant.rating = ratings.get((match.pk, participant.user_id))
        own = next((participant for participant in participants if participant.user_id == user_id), None)
        return Summary(match, list(match.seats.all()), own, match.table_id in dailies)

    return [summary(match) for match in rows]


def summary_of(match: Match, user_id: int | None) -> Summary:
    return summaries(Match.objects.filter(pk=match.pk), user_id)[0]


def seat_name(seat: MatchSeat) -> str:
    """In the reader's language."""
    people = " & ".join(one.user.shown_name for one in seat.participants.all())
    return bot_name(seat.bot_name) or seat.typed_name or people


def latest_dailies(player: User, viewer: Visitor) -> list[Entrant]:
    """The player's attempts at the daily deal. Only they are shown one that is still sealed."""
    played = Entrant.objects.filter(user=player, finished=True, rounds_played__gt=0).exclude(challenge__day=None)
    if viewer != player:
        played = played.filter(Exists(unsealed().filter(table=OuterRef("table"))))
    place = MatchSeat.objects.filter(match__table=OuterRef("table"), index=0).values("place")
    played = played.annotate(day=F("challenge__day"), place=Subquery(place), placed=F("table__match__placed"))
    return list(played.defer("played").order_by("-challenge__day")[:DAILIES_SHOWN])


def head_to_head(viewer: User, other: User, club: Club) -> dict[str, int]:
    """How often the viewer finished ahead of the other, level with them, and behind."""
    theirs = FilteredRelation("participants", condition=Q(participants__user=other, participants__club=club))
    both = (
        matches_of(viewer, [club]).alias(theirs=theirs).filter(Q(own__result__in=DECIDED, theirs__result__in=DECIDED))
    )
    both = both.filter(~Q(own__seat=F("theirs__seat")))  # As partners they were not against each other.
    their_place = F("theirs__seat__place")
    return both.aggregate(
        matches=Count("pk"),
        ahead=Count("pk", filter=Q(own__seat__place__lt=their_place)),
        level=Count("pk", filter=Q(own__seat__place=their_place)),
        behind=Count("pk", filter=Q(own__seat__place__gt=their_place)),
    )


def clubs_of(user: User) -> list[Club]:
    """Where a player may have matches, and can still look."""
    with all_clubs():
        joined = list(Membership.objects.filter(user=user).values_list("club", flat=True))
        played = list(Career.objects.filter(user=user).values_list("club", flat=True))
    open_to_them = Q(slug=DEFAULT_SLUG) | Q(pk__in=joined) | Q(pk__in=played, listed=True, closed=False)
    return list(Club.objects.filter(open_to_them).order_by("name"))


@receiver(collect_data)
def match_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        theirs = Participant.objects.filter(user=user, match__in=unsealed()).select_related("match", "seat", "club")
        return {"matches": [_own_result(participant) for participant in theirs.order_by("match_id")]}


def _own_result(own: Participant) -> dict[str, Any]:
    match = own.match
    return {
        "club": own.club.name,
        "record": None if match.kind.entered_at else own.club.url("record", match.table_id),
        "rules": match.rule_changes,
        "kind": match.kind_name,
        **{name: getattr(match, name) for name in ("started_at", "finished_at", "ending")},
        "seat": own.seat.index,
        "total": own.seat.total,
        "place": own.seat.place,
        "result": own.result,
        "won": own.result == Result.WON,
        "left": own.left,
    }
