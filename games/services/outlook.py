"""What a running match would come to for one of its players, if they left now or if they stayed."""

from dataclasses import dataclass

from accounts.models import User
from games.live import table as live
from games.live.conduct import facts_of
from games.live.verdict import STAND_IN_LIMIT_MS, Conduct, Judged, MatchFacts, Verdict, forecast
from games.models import Table
from games.services import logs


@dataclass(frozen=True)
class Forecast:
    verdict: Verdict
    own: Judged

    @property
    def place(self) -> int | None:
        return self.verdict.places[self.own.seat]


@dataclass(frozen=True)
class Other:
    name: str
    seconds_to_return: int  # of play, before they are a leaver for good


@dataclass(frozen=True)
class Outlook:
    state: live.Table
    facts: MatchFacts
    own: Conduct

    @property
    def if_leaving(self) -> Forecast:
        return self._forecast(leaves=True)

    @property
    def if_staying(self) -> Forecast:
        return self._forecast(leaves=False)

    @property
    def seconds_to_return(self) -> int:
        return _seconds_to_return(self.own)

    @property
    def partner_here(self) -> Other | None:
        beside = (one for one in self.facts.people if one.seat == self.own.seat and one != self.own and not one.gone)
        return next(map(self._other, beside), None)

    @property
    def others_here(self) -> list[Other]:
        return [self._other(person) for person in self._others if person.seat in self._attended_seats]

    @property
    def others_gone(self) -> list[Other]:
        return [self._other(person) for person in self._others if person.seat not in self._attended_seats]

    @property
    def seconds_to_outlast(self) -> int:
        """How much more play makes leavers for good of all who are gone."""
        return max((other.seconds_to_return for other in self.others_gone), default=0)

    @property
    def only_mover(self) -> bool:
        """Whether a round has been played out in which nobody else moved."""
        return bool(self.facts.rounds) and not any(person.rounds_played for person in self._others)

    @property
    def _others(self) -> list[Conduct]:
        """The people at the other seats."""
        return [person for person in self.facts.people if person.seat != self.own.seat]

    @property
    def _attended_seats(self) -> set[int]:
        return {person.seat for person in self.facts.people if not person.gone}

    def _other(self, person: Conduct) -> Other:
        sitter = self.state.sitter(person.user)
        assert sitter
        return Other(sitter.person.name, _seconds_to_return(person))

    def _forecast(self, *, leaves: bool) -> Forecast:
        verdict = forecast(self.facts, self.own.user, leaves=leaves)
        return Forecast(verdict, verdict.of(self.own.user))


def outlook_for(table: Table, user: User) -> Outlook | None:
    """None unless they have been dealt into a match that still runs. Raises LogGone or StoreUnavailable."""
    state, _ = logs.state_of(table)
    facts = facts_of(state)
    own = next((person for person in facts.people if person.user == user.pk), None)
    return Outlook(state, facts, own) if own and not state.ending else None


def _seconds_to_return(person: Conduct) -> int:
    return max(STAND_IN_LIMIT_MS - person.stand_in_ms + 999, 0) // 1000
