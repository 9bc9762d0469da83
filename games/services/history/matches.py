"""Finding stored matches. Every page, list and download of them starts from `unsealed`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, FilteredRelation, OuterRef, Prefetch, Q, QuerySet
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import collect_data
from accounts.text import name_key
from clubs.models import DEFAULT_SLUG, Club, Membership
from clubs.scope import all_clubs
from games.engine.rules import name_of
from games.models import Kind, Match, Player
from games.models.ranked import RankedResult
from games.models.statistics import Career
from games.ranked.leavers import STAND_IN_LIMIT_MS
from games.services.challenges import seals


def has_left(player: Player, match: Match) -> bool:
    """Whoever left is behind whoever stayed, whatever their stand-in scored."""
    return player.left or (match.kind == Kind.RANKED and player.stand_in_ms > STAND_IN_LIMIT_MS)


def has_won(player: Player, match: Match) -> bool:
    return player.won and not has_left(player, match)


def _left(seat: str) -> Q:
    """`has_left`, for the seat of this name in a query of matches."""
    return Q((f"{seat}__left", True)) | Q((f"{seat}__stand_in_ms__gt", STAND_IN_LIMIT_MS), kind=Kind.RANKED)


PLAYED = Q(ending="played")
COUNTED = PLAYED & (Q(ranked=None) | Q(ranked__void=""))
WON = Q(own__won=True) & ~_left("own")
RESULTS = {"won": WON, "lost": COUNTED & ~WON, "unfinished": ~PLAYED}
KINDS = {"ranked": Q(kind=Kind.RANKED), "unranked": ~Q(kind=Kind.RANKED)}


@dataclass(frozen=True)
class Line:
    """One seat of a match, with what it did to their rating."""

    player: Player
    ranked: RankedResult | None

    @property
    def left(self) -> bool:
        return self.ranked.left if self.ranked and self.ranked.rated else has_left(self.player, self.player.match)

    @property
    def won(self) -> bool:
        return has_won(self.player, self.player.match)


@dataclass(frozen=True)
class Summary:
    match: Match
    lines: list[Line]  # by place
    own: Line | None

    @property
    def rules_name(self) -> str:
        return name_of(self.match.rules)

    @property
    def result(self) -> str:
        return "unfinished" if self.match.ending != "played" else "won" if self.own and self.own.won else "lost"

    @property
    def last_place(self) -> int:
        return self.lines[-1].player.place

    @property
    def void(self) -> str:
        """Why a ranked match is not rated."""
        return next((line.ranked.ranked.get_void_display() for line in self.lines if line.ranked), "")


def unsealed() -> QuerySet[Match]:
    """The one gate: a match that would give an open challenge's deal away does not pass it."""
    return seals.open_matches(Match.objects.all())


def finished() -> QuerySet[Match]:
    """Newest first. A running table's id is its invitation, so its match is not listed."""
    return unsealed().filter(finished_at__isnull=False).order_by("-id")


def matches_of(
    user: User, clubs: Sequence[Club], opponent: str = "", kind: str = "", result: str = ""
) -> QuerySet[Match]:
    own = FilteredRelation("players", condition=Q(players__user=user, players__club__in=[club.pk for club in clubs]))
    matches = finished().alias(own=own).filter(KINDS.get(kind, Q()), RESULTS.get(result, Q()), own__isnull=False)
    if not opponent:
        return matches
    named = Q(bot_name__iexact=opponent) | Q(bot_name__iendswith=f" {opponent}")  # "Panda" finds "Pip the Panda"
    if other := User.objects.filter(name_key=name_key(opponent)).exclude(pk=user.pk).first():
        named |= Q(user=other)
    return matches.filter(Exists(Player.objects.filter(named, match=OuterRef("pk"))))


def summaries(matches: QuerySet[Match], user_id: int | None) -> list[Summary]:
    """In three queries, however many. `user_id` says whose line is `own`."""
    players = Prefetch("players", Player.objects.select_related("user").order_by("place", "seat"))
    rows = list(matches.select_related("club").prefetch_related(players))
    results = RankedResult.objects.filter(ranked__match__in=rows).select_related("ranked")
    ranked = {(result.ranked.match_id, result.user_id): result for result in results}

    def summary(match: Match) -> Summary:
        lines = [Line(player, ranked.get((match.pk, player.user_id or 0))) for player in match.players.all()]
        return Summary(match, lines, next((line for line in lines if user_id and line.player.user_id == user_id), None))

    return [summary(match) for match in rows]


def head_to_head(viewer: User, other: User, club: Club) -> dict[str, int]:
    """How often the viewer finished ahead of the other, level with them, and behind."""
    theirs = FilteredRelation("players", condition=Q(players__user=other, players__club=club))
    both = matches_of(viewer, [club]).filter(COUNTED).alias(theirs=theirs).filter(theirs__isnull=False)
    both = both.annotate(own_left=_left("own"), they_left=_left("theirs")).order_by()
    ranks = [(row[:2], row[2:]) for row in both.values_list("own_left", "own__place", "they_left", "theirs__place")]
    ahead, behind = sum(own < their for own, their in ranks), sum(own > their for own, their in ranks)
    return {"matches": len(ranks), "ahead": ahead, "level": len(ranks) - ahead - behind, "behind": behind}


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
        seats = Player.objects.filter(user=user, match__in=unsealed()).select_related("match", "club")
        return {"matches": [_own_result(player) for player in seats.order_by("match_id")]}


def _own_result(player: Player) -> dict[str, Any]:
    match = player.match
    return {
        "club": player.club.name,
        "record": player.club.url("record", match.table_id),
        "rules": match.rule_changes,
        **{name: getattr(match, name) for name in ("kind", "started_at", "finished_at", "ending")},
        **{name: getattr(player, name) for name in ("seat", "total", "place")},
        "won": has_won(player, match),
        "left": player.left,
    }
