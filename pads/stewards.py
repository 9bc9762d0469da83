"""A higher app can run the pads of its own kind. It sets their names and rules, and they save themselves."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from accounts.models import User
from clubs.permissions import Visitor

if TYPE_CHECKING:
    from pads.models import Pad


class Steward(NamedTuple):
    may_write: Callable[["Pad", Visitor], bool]  # rounds, in place of the keeper
    places: Callable[["Pad"], Mapping[int, int | None] | None]  # by seat, if they are given and not counted
    changed: Callable[["Pad", User | None], None]  # in the change's transaction, with whoever wrote on it
    page: Callable[["Pad"], str | None]  # the address of what the pad is for


STEWARDS: dict[str, Steward] = {}  # by the name of the kind
