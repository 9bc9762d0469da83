"""The real page, shown states that the engine makes, with no server behind its socket."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from games.bots.profile import Profile
from games.engine.cards import DECK, RANK, RANKS, SUITS
from games.engine.foundations import Landing
from games.engine.hand import Hand
from games.engine.rules import Rules
from games.kinds import KINDS
from games.live import entries as e
from games.live.fold import apply, fold
from games.live.public import table_view

ME, CONNECTION = 1, "here"
LONGEST_RUN = "KS QH JC TD 9S 8H 7C 6D 5S 4H 3C 2D AS"
NEXT_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def hand(nertz="2C 9D", work="9S|8H|KD|4C", waste="", stock="QC JD TC 6H"):
    piles = tuple(tuple(cards.split()) for cards in work.split("|"))
    turned = tuple(waste.split())
    return Hand(tuple(nertz.split()), piles, tuple(stock.split()), turned, fan=min(len(turned), 3))


def log(seats=2, kind="casual", **rules):
    """As far as the waiting room, with the viewer and Ada connected."""
    bots = [e.NamedBot(Profile(level).name, Profile(level)) for level in range(3, seats + 1)]
    players = (e.Person(ME, "Robin"), e.Person(2, "Ada"), *bots)
    opened = e.Opened(0, e.LOG_VERSION, kind, Rules(**rules), seats, players, "seed", policy=KINDS[kind].policy)
    return [opened, e.Connected(0, 0, CONNECTION, "Robin"), e.Connected(0, 1, "there", "Ada")]


def playing(mine=None, tops="", seats=2, then=(), **options):
    """A round with this hand and these foundations, after the entries in `then`."""
    table = fold([*log(seats, **options), e.Dealt(0, (DECK,) * seats), e.Go(0)])
    cards = tops.split()
    # As in a real round, no card of a deck lies in two places.
    owners = [(1 + cards[:index].count(top)) % seats for index, top in enumerate(cards)]
    foundations = tuple(
        tuple(Landing(rank + top[1], owner, -9000) for rank in RANKS[: RANK[top]])
        for top, owner in zip(cards, owners, strict=True)
    )
    rest = tuple(card for card in DECK if card not in cards)
    rivals = Hand.deal(rest, table.rules.nertz_size, table.rules.work_piles)
    hands = (mine or hand(), *[rivals] * (seats - 1))
    table = replace(table, round=replace(table.round, hands=hands, foundations=foundations))
    for entry in then:
        table = apply(table, entry)
    return table


def crowded(seats, **rules):
    """Every foundation started, and the longest run there can be."""
    tops = " ".join(RANKS[(3 * seat + index) % 13] + suit for seat in range(seats) for index, suit in enumerate(SUITS))
    work = "|".join([LONGEST_RUN, "9C 8D", "KD", "4C", "7S", "5D"][: rules.get("work_piles", 4)])
    return playing(hand(work=work, waste="3D JH 6S"), tops, seats, **rules)


def renamed(table, *names):
    seats = (replace(seat, name=name) for seat, name in zip(table.seats, names, strict=True))
    return replace(table, seats=tuple(seats))


def view(table):
    return msgspec.to_builtins(table_view(table, table.at))


class Stage:
    def __init__(self, page, url):
        self.page = page
        page.add_init_script(path=Path(__file__).with_name("stage.js"))
        page.goto(url)

    def show(self, table, user=ME, connection=CONNECTION):
        snapshot = {"type": "snapshot", "user": user, "connection": connection, "table": view(table)}
        self.page.evaluate("(snapshot) => { stage.sent = []; stage.event(snapshot); }", snapshot)
        self.page.evaluate(NEXT_FRAMES)
        return self.page

    def event(self, **event):
        self.page.evaluate("(event) => stage.event(event)", event)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.wait_for_function("(size) => `${[innerWidth, innerHeight]}` === size", arg=f"{width},{height}")
        self.page.evaluate(NEXT_FRAMES)

    @property
    def sent(self):
        """Each command in a few words, such as "8H w0" or "flip"."""
        frames = self.page.evaluate("stage.sent")
        return [f"{frame['card']} {frame['to']}" if "card" in frame else frame["type"] for frame in frames]
