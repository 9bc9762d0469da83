"""The one public view of a table, and the public event for each entry. Nothing else leaves the server."""

from msgspec.structs import replace

from games.engine import jam, scoring
from games.engine.foundations import latest_landing, pile_for
from games.engine.moves import FOUNDATIONS, Play
from games.engine.round import NO_CARDS, Round
from games.engine.rules import describe, name_of
from games.engine.view import RoundView, covered_view, hand_view, round_view, stock_view
from games.live import entries as e
from games.live import head_starts
from games.live import protocol as p
from games.live.conduct import facts_of
from games.live.deadlines import waits_until
from games.live.table import Seat, Sitter, Table
from games.live.verdict import judge


def table_view(table: Table, at: int) -> p.TableView:
    round, t, until = _with_every_seat(table), table.clock(at), waits_until(table)
    results = tuple(result.widened(len(table.seats)) for result in table.results)
    totals = scoring.totals(results, len(table.seats))
    shown = round is not None and (table.stage == "playing" or round.end != "open")
    cards = RoundView((), ()) if round is None else round_view(round) if shown else covered_view(round)
    verdict = judge(facts_of(table)) if table.ending and table.number else None
    fixed_rounds, piles = table.opened.fixed_rounds, [(seat.name, seat.nertz_size) for seat in table.seats]
    piles_text = tuple(head_starts.describe(piles, table.rules.nertz_size, table.even_out))
    return p.TableView(
        kind=table.opened.kind,
        phase="paused" if table.pause else table.stage,
        rules=table.rules,
        rules_name=name_of(table.agreed_rules, fixed_rounds),
        rules_text=(*describe(table.rules, fixed_rounds), *piles_text),
        head_starts_text=piles_text,
        size=table.size,
        seats=tuple(_seat_view(seat, total) for seat, total in zip(table.seats, totals, strict=True)),
        host=table.seat_of(table.host),
        host_user=table.host,
        asks=tuple(p.AskView(ask.person.name, ask.person.id, ask.of) for ask in table.asks),
        round=table.number,
        last_round=table.in_last_round,
        cut_short=table.agreed_max_rounds is not None,
        even_out=table.even_out,
        absent=round.absent if round else (),
        t=t,
        wait_ms=None if until is None else max(until - at, 0),
        even_ms=table.even_ms,
        hands=cards.hands,
        stocks=tuple(map(stock_view, round.hands)) if round and table.stage == "playing" else (),
        foundations=cards.foundations,
        jam=_jam_view(round, t) if round and table.stage == "playing" else None,
        results=results,
        fixed_rounds=fixed_rounds,
        can_pause=table.policy.pausable,
        can_highlight=table.policy.aids,
        must_confirm=table.policy.confirmed,
        coached=table.policy.coached,
        paused_by=table.pause.by if table.pause else None,
        ending=table.ending,
        winner=verdict.winner if verdict else None,
        verdict=verdict,
    )


def event(before: Table, entry: e.Entry, after: Table) -> p.Event:
    if isinstance(entry, e.Moved) and after.stage == "playing":
        return _moved(before, entry, after)
    if isinstance(entry, e.LostRace) and after.round:
        twin = latest_landing(after.round.foundations, entry.move.card)
        assert twin
        return p.Lost(after.seq, after.t, entry.seat, entry.move.card, twin.seat, after.t - twin.t, entry.by)
    return p.Update(after.seq, str(entry.__struct_config__.tag), table_view(after, entry.at))


def _with_every_seat(table: Table) -> Round | None:
    """The round, with an empty hand for each latecomer who has sat down since it was dealt."""
    if (round := table.round) is None:
        return None
    later = range(len(round.hands), len(table.seats))
    return replace(round, hands=round.hands + (NO_CARDS,) * len(later), absent=(*round.absent, *later))


def _moved(before: Table, entry: e.Moved, after: Table) -> p.Moved:
    assert before.round and after.round
    card = to = pile = None
    if isinstance(move := entry.move, Play):
        card, to = move.card, move.to
        pile = pile_for(before.round.foundations, card, move.pile) if to == FOUNDATIONS else None
    same_jam = after.round.lull is before.round.lull and after.round.hands[entry.seat].can_flip
    jam_view = None if same_jam else _jam_view(after.round, after.t)
    hand = hand_view(after.round, entry.seat)
    return p.Moved(after.seq, after.t, entry.seat, entry.n, hand, card, to, pile, jam_view, entry.by)


def _seat_view(seat: Seat, total: int) -> p.SeatView:
    return p.SeatView(
        name=seat.name,
        back=seat.back,
        user=seat.person.id if seat.person else None,
        bot=seat.bot,
        connection=seat.connection,
        left=seat.left,
        ready=seat.ready,
        total=total,
        nertz_size=seat.nertz_size,
        sits_out=seat.sits_out,
        successor=seat.successor.name if seat.successor else None,
        successor_user=seat.successor.id if seat.successor else None,
        played_as=p.FormerBot(seat.played_as.name, seat.played_as.profile) if seat.played_as else None,
        pair=tuple(map(_partner_view, seat.sitters)) if seat.is_pair else None,
    )


def _partner_view(sitter: Sitter) -> p.PartnerView:
    person = sitter.person
    return p.PartnerView(person.name, person.id, sitter.connection, sitter.left, sitter.ready, sitter.gone)


def _jam_view(round: Round, t: int) -> p.JamView:
    lull = round.lull
    return p.JamView(
        may_vote=tuple(seat for seat in range(len(round.hands)) if jam.may_vote(round, seat)),
        votes=lull.votes,
        warning_ms=None if lull.warned_at is None else max(lull.warned_at + jam.WARNING_MS - t, 0),
        jams=lull.jams,
    )
