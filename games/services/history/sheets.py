"""A match laid open for study, whether it was played here or uploaded. Call these in the club's scope."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils.translation import gettext as _

from clubs.models import Club
from clubs.permissions import Visitor
from games.engine.round import nertz_sizes
from games.engine.rules import Rules
from games.engine.scoring import Result, Score
from games.live.entries import Person
from games.live.table import Seat, Sitter
from games.models import Match, MatchSeat
from games.models.matches import StoredRound
from games.services.access import is_seated
from games.services.history import matches, uploads
from games.study.charts import Chart, Series, chart


class Sealed(PermissionDenied):
    def __init__(self, match: Match) -> None:
        super().__init__(_("This match would give away a challenge’s cards. It opens when the challenge closes."))
        self.match = match


@dataclass(frozen=True)
class Cell:
    score: Score
    nertz_size: int | None  # None for a seat that had no cards
    usual_size: int  # by the rules alone


@dataclass(frozen=True)
class Sheet:
    club: Club
    key: str  # a table's id, or an upload's token
    rules: Rules
    seats: list[Seat]
    rounds: Sequence[StoredRound]  # each fetches its play when asked
    match: Match | None = None
    sealed: bool = False  # and so laid open only to its own player

    @property
    def fixed_rounds(self) -> bool:
        return bool(self.match and self.match.fixed_rounds)

    @property
    def is_invitation(self) -> bool:
        """Whether its address would let a stranger in: it has the id of a private table that is still running."""
        return bool(self.match and not self.match.ending and not self.match.table.is_public)

    @property
    def url(self) -> str:
        """The page that a replay or a review leads back to."""
        if self.sealed and self.match and (seal := self.match.kind.seal):
            return seal.page_for_player(self.match)
        return self.club.url("match", self.key)

    @property
    def results(self) -> list[Result]:
        return [round.result for round in self.rounds]

    @property
    def lines(self) -> list[tuple[StoredRound, list[Cell]]]:
        """Each round, with what each seat had in it."""
        lines, callers = [], list[int | None]()
        for round in self.rounds:
            usual = nertz_sizes(self.rules, len(self.seats), callers)
            lines.append((round, list(map(Cell, round.result.scores, round.nertz_sizes, usual))))
            callers.append(round.result.caller)
        return lines

    def round(self, number: int) -> StoredRound:
        if not 1 <= number <= len(self.rounds):
            raise Http404
        return self.rounds[number - 1]

    def seat_of(self, user_id: int | None) -> int | None:
        seats = {sitter.person.id: at for at, seat in enumerate(self.seats) for sitter in seat.sitters}
        return None if user_id is None else seats.get(user_id)

    def race(self, own_seat: int | None) -> Chart | None:
        """The totals after each round."""
        ended = [result for result in self.results if result.end != "open"]
        series = []
        for at, seat in enumerate(self.seats):
            totals = accumulate((result.scores[at].points for result in ended), initial=0)
            series.append(Series(seat.name, seat.back, list(enumerate(totals)), bold=at == own_seat))
        # A target that nobody came near would only flatten the lines.
        near = (
            not self.fixed_rounds and 2 * max(point[1] for one in series for point in one.points) >= self.rules.target
        )
        return chart(series, goal=self.rules.target if near else None) if ended else None


class EnteredByHand(Http404):
    """The match has no record and no replay, and its page is elsewhere."""

    def __init__(self, match: Match) -> None:
        super().__init__()
        self.match = match


def open_match(table_id: str) -> Match:
    if match := matches.unsealed().filter(table=table_id.lower()).select_related("club").first():
        if match.kind.entered_at:
            raise EnteredByHand(match)
        return match
    if match := Match.objects.filter(table=table_id.lower()).first():
        raise Sealed(match)
    raise Http404


def sheet_for(key: str, viewer: Visitor) -> Sheet:
    if upload := uploads.kept().filter(token=key).first():
        seats = [Seat(name, back) for back, name in enumerate(uploads.names_for(upload, viewer))]
        return Sheet(upload.club, key, upload.rules, seats, list(upload.rounds.defer("play")))
    return _sheet_of(open_match(key), sealed=False)


def sheet_to_study(key: str, viewer: Visitor) -> Sheet:
    """For a replay or a review. They show no face-down card, so one's own sealed match opens once it is over."""
    try:
        return sheet_for(key, viewer)
    except Sealed as sealed:
        if sealed.match.ending and is_seated(sealed.match.table, viewer):
            return _sheet_of(sealed.match, sealed=True)
        raise


def _sheet_of(match: Match, *, sealed: bool) -> Sheet:
    seats = [_seat(seat) for seat in match.named_seats()]
    return Sheet(match.club, match.table_id, match.rules, seats, list(match.rounds.defer("play")), match, sealed)


def _seat(seat: MatchSeat) -> Seat:
    sitters = tuple(Sitter(Person(one.user_id, one.user.shown_name)) for one in seat.participants.all())
    return Seat(matches.seat_name(seat), seat.back, sitters, bot=seat.profile)
