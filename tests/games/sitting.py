"""Plays a real table's log on a virtual clock, with people who come and go, and archives it as a worker would."""

from functools import partial
from random import Random

from msgspec.structs import replace

from clubs.scope import club_scope
from games.bots.profile import Profile
from games.live import deadlines, decide, public
from games.live import protocol as p
from games.live.bot_seats import BotSeats
from games.live.fold import apply, fold
from games.live.store import START, to_entry, to_row
from games.models import Match
from games.services import archive, runtime
from games.services.tables import person_of


class Sitting:
    """Each person's moves are those of a bot of their level, sent as their own commands. Level 0 never moves."""

    def __init__(self, table, levels):
        self.table, self.levels = table, {user.pk: level for user, level in levels.items()}
        rows = runtime.run(lambda hub: hub.store.read(table.id))
        self.head, self.state = START.after(rows), fold(map(to_entry, rows))
        self.now, self.unwritten, self.waiting = self.state.at, [], []
        self.bots, self.chance, self.staged = BotSeats(), Random(0), (None, None)
        for user in levels:
            self.connect(user)

    @property
    def view(self):
        return public.table_view(self.state, self.now)

    def connect(self, user):
        self.do(partial(decide.connect, user=user.pk, name=str(user), connection=f"c{user.pk}", if_vacant=False))

    def disconnect(self, user, **how):
        self.do(partial(decide.disconnect, connection=f"c{user.pk}", **how))

    def leave(self, user):
        self.do(partial(decide.leave, user=user.pk))

    def flip(self, user):
        self.do(partial(decide.seat_command, user=user.pk, connection=f"c{user.pk}", command=p.Flip(self.state.number)))

    def give_up(self, user):
        self.do(partial(decide.expel, user=user.pk))

    def sit(self, user, level):
        self.levels[user.pk] = level
        self.waiting.append(user)
        self.do(partial(decide.sit, person=person_of(user)))

    def close(self, ending):
        self.do(partial(decide.close, ending=ending))

    def do(self, proposal):
        entry = proposal(self.state, self.now)
        if entry is not None and not isinstance(entry, str):
            self.unwritten.append(entry)
            self.state = apply(self.state, entry)

    def play(self, ms=10**10, until=lambda state: False):
        """Until so much time has passed, the condition holds, or the table has finished."""
        end = self.now + ms
        while not self.state.ending and not until(self.state):
            if self._ready_up():
                continue
            self.bots.see(self._with_bots_for_people(), self.now)
            deadline, due = deadlines.next_deadline(self.state), self.bots.due()
            self.now = max(self.now, min(time for time in (deadline, due, end) if time is not None))
            if deadline is not None and deadline <= self.now:
                self.do(partial(deadlines.overdue, chance=self.chance))
            elif due is not None and due <= self.now:
                for proposal in self.bots.act(self.now):
                    self.do(lambda state, at, proposal=proposal: proposal(self._with_bots_for_people(), at))
            else:
                break
        return self

    def archive(self):
        """Writes what has happened to the real log, and archives that. Returns the match, if there is one."""
        rows, head = [to_row(entry) for entry in self.unwritten], self.head
        assert not rows or not runtime.run(lambda hub: hub.store.append(self.table.id, head, rows, None, True))
        self.head, self.unwritten = head.after(rows), []
        archive.archive_table(self.table.id)
        with club_scope(self.table.club):
            return Match.objects.filter(table=self.table).select_related("club", "table").first()

    def _ready_up(self):
        """Those who are here take their seats and say that they are ready, whenever the table asks."""
        seq = self.state.seq
        for user in [user for user in self.waiting if self.state.seat_of(user.pk) is not None]:
            self.waiting.remove(user)
            self.connect(user)
        for one in self.state.sitters if self.state.stage in ("waiting", "scores") else ():
            if one.connection and not one.ready:
                ready = {"user": one.person.id, "connection": one.connection, "command": p.Ready(self.state.number)}
                self.do(partial(decide.seat_command, **ready))
        return self.state.seq > seq

    def _with_bots_for_people(self):
        """The very same table and seats for as long as they stand, since the bots start afresh on new ones."""
        state, staged = self.staged
        if state is not self.state:
            same_seats = state and state.seats is self.state.seats
            seats = staged.seats if same_seats else tuple(map(self._with_bot, self.state.seats))
            self.staged = self.state, replace(self.state, seats=seats)
        return self.staged[1]

    def _with_bot(self, seat):
        level = seat.connection and self.levels[seat.person.id]
        return replace(seat, bot=Profile(level)) if level else seat
