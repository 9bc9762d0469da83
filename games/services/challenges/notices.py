"""What the entrants of a challenge are told."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext_noop

from accounts.models import User
from games.models.challenges import Challenge
from games.models.inbox import Wording
from games.services import inbox
from games.services.challenges.access import apart_from


class News(NamedTuple):
    for_creator: Wording
    for_others: Wording


CHALLENGED = Wording("challenged", gettext_noop("{actor} challenged you"))
CHALLENGED_AGAIN = Wording("challenged_again", gettext_noop("{actor} challenged you to a rematch"))
WITHDRAWN = Wording("challenge_withdrawn", gettext_noop("{actor} canceled their challenge"))
DECLINED = Wording("challenge_declined", gettext_noop("{actor} declined the challenge"))
DEADLINE = News(
    Wording("own_challenge_due", gettext_noop("Time is almost up for your challenge")),
    Wording("challenge_due", gettext_noop("Time is almost up for {actor}’s challenge")),
)
RESULT = News(
    Wording("own_challenge_result", gettext_noop("The results are in for your challenge")),
    Wording("challenge_result", gettext_noop("The results are in for {actor}’s challenge")),
)


def tell(
    challenge: Challenge, users: Iterable[User], wording: Wording, actor: User, deadline: datetime | None = None
) -> None:
    """Tells these users what the actor did, but for the actor and those whom a block keeps apart from them."""
    untold = {actor.pk, *apart_from(actor)}
    others = [user for user in users if user.pk not in untold]
    inbox.notify(others, wording, challenge.url, actor=actor, deadline=deadline, club=challenge.club)


def tell_news(challenge: Challenge, users: Iterable[User], news: News, deadline: datetime | None = None) -> None:
    assert challenge.creator
    users = list(users)
    if challenge.creator in users:
        inbox.notify([challenge.creator], news.for_creator, challenge.url, deadline=deadline, club=challenge.club)
    tell(challenge, users, news.for_others, challenge.creator, deadline)
