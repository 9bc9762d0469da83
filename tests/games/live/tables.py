"""Drives a table's state machine on a virtual clock."""

from functools import partial
from random import Random

from games.bots.profile import Profile
from games.engine.cards import DECK
from games.engine.rules import Rules
from games.kinds import KINDS
from games.live import deadlines, decide, public
from games.live import entries as e
from games.live import protocol as p
from games.live.fold import apply, opened

ANN, BEN, CAT = e.Person(1, "Ann"), e.Person(2, "Ben"), e.Person(3, "Cat")
BOT = e.NamedBot("Bot", Profile())
SHORT = Rules(nertz_size=5, target=10)


def deck(first=""):
    """A deck that starts with these cards."""
    cards = first.split()
    return (*cards, *(card for card in DECK if card not in cards))


WINNING = deck("5S 4S 3S 2S AS")  # with a nertz pile of five, it plays straight out
HOPELESS = deck("AS AH AD AC KS KH KD KC QS")  # every ace is buried
WAITING_ACE = deck("AS AH AD KS KH KD KC QS QH AC")  # one ace is in the stock


def opening(*players, kind="casual", rules=SHORT, size=None, deal=None, at=0, **more):
    deals = (tuple(deal),) * 3 if deal else ()
    more = {"deals": deals, "policy": KINDS[kind].policy} | more
    return e.Opened(at, e.LOG_VERSION, kind, rules, size or len(players), players, "seed", **more)


class Driver:
    def __init__(self, *players, **options):
        self.log = [opening(*players, **options)]
        self.table, self.now, self.chance = opened(self.log[0]), 0, Random(0)

    @classmethod
    def playing(cls, *players, **options):
        driver = cls(*players, auto_start=True, **options)
        for person in (*players, *options.get("partners", {}).values()):
            if isinstance(person, e.Person):
                driver.connect(person)
        driver.wait(deadlines.COUNTDOWN_MS)
        return driver

    @property
    def view(self):
        return public.table_view(self.table, self.now)

    def do(self, proposal):
        """Returns a refusal, or None."""
        decision = proposal(self.table, self.now)
        if isinstance(decision, str | None):
            return decision
        self._append(decision)
        return self.wait(0)

    def wait(self, ms):
        until = self.now + ms
        while (deadline := deadlines.next_deadline(self.table)) is not None and deadline <= until:
            self.now = max(self.now, deadline)
            self._append(deadlines.overdue(self.table, self.now, chance=self.chance))
        self.now = until

    def connect(self, person, connection=None, if_vacant=False):
        connection = connection or person.name
        return self.do(
            partial(decide.connect, user=person.id, name=person.name, connection=connection, if_vacant=if_vacant)
        )

    def disconnect(self, person, **options):
        return self.do(partial(decide.disconnect, connection=person.name, **options))

    def sit(self, person):
        return self.do(partial(decide.sit, person=person))

    def leave(self, person):
        return self.do(partial(decide.leave, user=person.id))

    def send(self, person, command):
        if isinstance(command, p.HostCommand):
            return self.do(partial(decide.host_command, user=person.id, command=command))
        return self.do(partial(decide.seat_command, user=person.id, connection=person.name, command=command))

    def play(self, person, card, to="f"):
        return self.send(person, p.Play(self.table.number, card, to))

    def call_nertz(self, person):
        for card in ("AS", "2S", "3S", "4S", "5S"):
            assert self.play(person, card) is None
        assert self.send(person, p.Call(self.table.number)) is None

    def turn_over(self, person):
        seat = self.table.seat_of(person.id)
        while True:
            assert self.send(person, p.Flip(self.table.number)) is None
            if not self.table.round.hands[seat].waste:
                return

    def count(self, kind):
        return sum(isinstance(entry, kind) for entry in self.log)

    def _append(self, entry):
        self.log.append(entry)
        self.table = apply(self.table, entry)
