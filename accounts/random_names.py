"""The friendly names that guests are given: Swift Otter, or Nutria Veloz for somebody who reads Spanish."""

import secrets
from typing import NamedTuple

from django.utils.translation import get_language


class Words(NamedTuple):
    """What a name's first and second words are drawn from, with spaces between them."""

    first: str
    second: str


ENGLISH = Words(
    first="""
        Amber Bold Brave Breezy Bright Calm Cheery Clever Cosmic Daring Eager Fleet Gentle Golden Happy Jolly Keen
        Lively Lucky Merry Mighty Nimble Plucky Quick Rapid Silver Snappy Speedy Sunny Swift Witty Zippy
    """,
    second="""
        Badger Bison Crane Dolphin Falcon Ferret Finch Fox Gecko Hare Hedgehog Heron Ibis Koala Lemur Llama Lynx Magpie
        Marmot Moose Newt Otter Owl Panda Penguin Puffin Quokka Robin Seal Tiger Walrus Wombat
    """,
)
# These adjectives are the same for both genders, so each goes with any animal.
SPANISH = Words(
    first="""
        Águila Alce Alpaca Ardilla Bisonte Búho Castor Cebra Colibrí Cóndor Coyote Delfín Erizo Gacela Garza Halcón
        Hurón Iguana Jaguar Koala Lémur Liebre Lince Llama Marmota Nutria Ocelote Panda Pingüino Puma Tigre Tucán
    """,
    second="""
        Ágil Alegre Amable Audaz Azul Brillante Capaz Cordial Elegante Estelar Feliz Fiel Firme Fuerte Fugaz Genial
        Gentil Hábil Jovial Leal Libre Lunar Noble Optimista Paciente Sagaz Solar Sonriente Tenaz Valiente Veloz Vivaz
    """,
)
BY_LANGUAGE = {"en": ENGLISH, "es": SPANISH}


def random_name() -> str:
    """In the reader's language, or else in English. Once given, it is a name like any other, and isn't translated."""
    words = BY_LANGUAGE.get(get_language(), ENGLISH)
    return f"{secrets.choice(words.first.split())} {secrets.choice(words.second.split())}"


def is_random(name: str) -> bool:
    """Whether it is one of those that guests are given, perhaps with a number."""
    first, _, second = name.rstrip("0123456789 ").partition(" ")
    return any(first in words.first.split() and second in words.second.split() for words in BY_LANGUAGE.values())
