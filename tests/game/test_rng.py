from scipy.stats import chisquare

from highground.game.records import allocate
from highground.game.rng import Stream, draw, roll, start_stream, uniform


def stream(seed, number=0):
    made = allocate(Stream)[0]
    start_stream(made, seed, number)
    return made


def test_draws_are_splitmix64s_published_sequence():
    keyed = allocate(Stream)[0]
    keyed.key = 1234567
    assert [draw(keyed) for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_rolls_are_even_within_a_stream_and_across_neighbouring_seeds():
    one = stream(0)
    for rolls in ([roll(one, 6) for _ in range(3000)], [roll(stream(n), 6) for n in range(3000)]):
        assert chisquare([rolls.count(face) for face in range(6)]).pvalue > 0.01
    assert 0.48 < sum(uniform(one) for _ in range(3000)) / 3000 < 0.52


def test_no_two_streams_of_nearby_seeds_share_a_draw():
    streams = [stream(seed, number) for seed in range(20) for number in range(3)]
    assert len({draw(each) for each in streams for _ in range(50)}) == 60 * 50
