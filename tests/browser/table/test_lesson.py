"""The guided round, whatever the learner tries."""

import msgspec

from games.engine.cards import DECK
from games.engine.moves import Flip, Illegal, Play
from games.engine.round import make_move
from games.live import entries as e
from games.live.fold import apply, fold
from games.services.lesson import RULES, learners_deck
from tests.browser.table.stage import Stage, log
from tests.harness.player import Player

EVERY_MOVE = [Flip(), *(Play(card, to) for card in DECK for to in ("f", "w0", "w1", "w2", "w3"))]
LET_THROUGH = """async (moves) => {
    const {store} = await import(document.querySelector("script[src*='/js/main.']").src);
    return moves.map((move) => store.permits({...move, type: move.do}));
}"""


def test_every_legal_move_at_every_step_is_held_back_or_leads_on_to_the_call(site, seated):
    player = Player(site.url)
    stage = Stage(seated(player, "/"), site.url + player.post("/lesson/"))
    held_back = []

    def try_everything(table, step):
        page = stage.show(table)
        assert page.locator("[data-part=step-number]").text_content() == f"{step} of 10"
        if not table.round.hands[0].nertz:
            assert step == 10
            return
        legal = [move for move in EVERY_MOVE if not isinstance(make_move(table.round, 0, move, 0), Illegal)]
        verdicts = page.evaluate(LET_THROUGH, msgspec.to_builtins(legal))
        assert any(verdicts), f"step {step} has no way on"
        for move, let_through in zip(legal, verdicts, strict=True):
            if let_through:
                try_everything(apply(table, e.Moved(1, 0, move)), step + 1)
            else:
                held_back.append((step, move))

    try_everything(fold([*log(kind="lesson", **RULES.changes()), e.Dealt(0, (learners_deck(), DECK)), e.Go(0)]), 1)
    assert (7, Play("3S", "w0")) in held_back
