import msgspec
import pytest
from django.contrib.staticfiles import finders

from games.bots.levels import LEVELS
from games.bots.profile import Profile, name_for
from games.bots.styles import STYLES
from games.forms.bots import STYLE_LABELS, BotForm


def test_every_level_has_a_name_and_a_face_of_its_own():
    assert len({level.name for level in LEVELS.values()}) == 10
    assert all(finders.find(f"games/faces/{level}.svg") for level in LEVELS)


def test_custom_traits_replace_only_themselves():
    traits = Profile(8, pace_ms=2000).traits
    assert (traits.pace_ms, traits.reaction_ms, traits.remembers) == (2000, LEVELS[8].reaction_ms, True)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('{"level": 11}', "level must be from 1 to 10, not 11"),
        ('{"pace_ms": 99}', "pace_ms must be from 100 to 10000, not 99"),
        ('{"attention": 0}', "attention must be from 30 to 100, not 0"),
        ('{"style": "cheat"}', "style must be one of balanced, racer"),
        ('{"speed": 1}', "unknown field `speed`"),
    ],
)
def test_a_bad_profile_is_refused_with_its_cause(text, error):
    with pytest.raises(msgspec.ValidationError, match=error):
        msgspec.json.decode(text, type=Profile)


def test_bots_of_one_level_get_different_names():
    names = ["PIP"]
    for _ in range(7):
        names.append(name_for(Profile(3), names))
    assert names[1:3] == ["Mo the Panda", "Zed the Panda"]
    assert len(set(names)) == 8


def test_the_form_needs_only_a_level_and_offers_every_style():
    form = BotForm({"level": "7"})
    assert form.is_valid()
    assert form.profile == Profile(7)
    assert STYLE_LABELS.keys() == STYLES.keys()


def test_the_form_takes_seconds_as_people_type_them_and_shows_them_again():
    form = BotForm({"level": "2", "pace": " 1,5 ", "reaction": ".25", "attention": "60", "style": "racer"})
    assert form.is_valid()
    assert form.profile == Profile(2, 1500, 250, 60, "racer")
    again = BotForm(BotForm(profile=form.profile).initial)
    assert again.is_valid()
    assert again.profile == form.profile


@pytest.mark.parametrize("pace", ["0", "11", "nan", "fast"])
def test_the_form_names_the_bounds(pace):
    assert BotForm({"level": "2", "pace": pace}).errors == {"pace": ["Time per move must be from 0.1 to 10 seconds."]}
