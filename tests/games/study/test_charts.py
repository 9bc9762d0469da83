from hypothesis import given, settings
from hypothesis import strategies as st

from games.study.charts import Series, chart, stairs


def test_a_chart_has_round_ticks_and_its_goal():
    drawn = chart([Series("Ada", 0, [(0, 0), (1, -8), (2, 30)])], goal=40)
    assert [tick.label for tick in drawn.up] == ["-10", "0", "10", "20", "30", "40"]
    assert (drawn.lines[0].path, drawn.goal) == ("0,80 50,96 100,20", 0)


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.floats(-5000, 5000), min_size=1, max_size=8))
def test_every_point_is_inside_the_plot_even_on_a_flat_line(values):
    drawn = chart([Series("Ada", 0, list(enumerate(values)))])
    assert all(0 <= float(number) <= 100 for point in drawn.lines[0].path.split() for number in point.split(","))
    assert 2 <= len(drawn.up) <= 7


def test_stairs_hold_each_value_until_the_next():
    assert stairs([(0, 13), (4, 12)], 9) == [(0, 13), (4, 13), (4, 12), (9, 12)]
