"""Two tables' logs, which between them have every kind of entry."""

from functools import partial
from typing import get_args

from games.bots.profile import Profile
from games.engine import moves
from games.engine.rules import Rules
from games.live import deadlines, decide, partners
from games.live import entries as e
from games.live import protocol as p
from tests.games.live.tables import HOPELESS, Driver, deck

RULES = Rules(nertz_size=5, max_rounds=3, call_bonus=5)
DEAL = [deck("5S 4S 3S 2S AS 9H 8C KD KH"), deck("KS KH KD KC 2S"), HOPELESS]
LAST_CARDS = ["2S", "3S", "4S", "5S"]  # with which the host can win the round that is running


def running_log(host, friend, other, at):
    """A called round, a stalled one, and a third in which the server is killed."""
    table = Driver(host, size=4, deal=DEAL, at=at)
    table.now = at
    table.connect(host)
    table.do(partial(partners.ask, person=other, of=host.id))
    table.do(partial(partners.drop_ask, user=host.id, asker=other.id))
    table.sit(other)
    table.do(partial(partners.pair, user=host.id, first=host.id, second=other.id))
    table.do(partial(partners.split, user=other.id, partner=host.id))
    table.leave(other)
    table.sit(other)
    table.send(host, p.Remove(1))
    table.do(partial(decide.readmit, host=host.id, user=other.id))
    table.sit(friend)
    table.do(partial(decide.replace_person, user=friend.id, person=friend))
    table.connect(friend)
    for command in (p.AddBot(Profile(4, pace_ms=900, style="blocker")), p.SetRules(RULES, 3), p.Start()):
        table.send(host, command)
    table.wait(deadlines.COUNTDOWN_MS)

    table.play(host, "AS")
    table.play(host, "2S")
    table.play(friend, "2S")
    for card in LAST_CARDS[1:]:
        table.wait(700)
        table.play(host, card)
    table.send(host, p.Call(1))
    for command in (p.SetLastRound(2), p.SetLastRound(None), p.SetHeadStarts((None, None, 6))):
        table.send(host, command)
    for out in (True, False):
        table.send(friend, p.SitOut(out))
    _deal_again(table, host, friend)

    table.turn_over(host)
    table.send(host, p.Stuck(2))
    table.send(friend, p.Pause())
    table.send(host, p.Resume())
    while table.table.stage != "scores":
        table.wait(1000)
    _deal_again(table, host, friend)

    table.do(lambda _, at: e.Timed(at, 0, 170))  # which only an evened table asks for
    table.disconnect(friend)
    table.wait(deadlines.STAND_IN_MS)
    table.do(partial(decide.bot_move, seat=2, round=3, action=0, move=moves.Flip()))
    assert table.play(host, "8C", "w0") is None and table.play(host, "AS") is None
    assert {type(entry) for entry in table.log} == set(get_args(e.Entry)) - {e.Closed}
    return table.log


def closed_log(running):
    """The same match, which a moderator closed after its first round."""
    log = first_round(running)
    return [*log, e.Closed(log[-1].at, "closed")]


def first_round(log):
    return log[: next(at for at, entry in enumerate(log) if isinstance(entry, e.Readied))]


def _deal_again(table, *people):
    for person in people:
        table.send(person, p.Ready(table.table.number))
    table.wait(deadlines.COUNTDOWN_MS)
