"""Which rounds can be compared for a personal best."""

from msgspec.structs import replace

from games.engine.rules import CLASSIC, Rules, without_end

FEWEST_PLAYS = 5  # A round with fewer says too little about anybody's reaction.


def rules_key(rules: Rules) -> str:
    """The same for rules that make a round equally hard and score it alike."""
    compared = replace(without_end(rules), handicap=False, dead_heat_ms=0)
    return ",".join(f"{name}={value}" for name, value in compared.changes().items()) or "classic"


def key_for_bests(rules: Rules, nertz_size: int, *, known_deal: bool) -> str:
    """The key of the rules, or nothing for a round that sets no best."""
    head_start = nertz_size < rules.nertz_size
    return rules_key(rules) if not head_start and not known_deal else ""


CLASSIC_KEY = rules_key(CLASSIC)
