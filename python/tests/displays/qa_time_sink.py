# SPDX-License-Identifier: GPL-3.0-or-later
"""The oscilloscope, offscreen: by its curves and by its pixels."""

import numpy as np
import pmt
import pytest
from catalog.common.values import random_values
from gnuradio import analog, blocks, cuda, gr, pdu
from pictures import chart_panel, inside, lit
from streams import flow, post, tag_at, wait_until

pytestmark = pytest.mark.usefixtures("displays")

PIECES = [1, 997, 2, 20_011, 61]


def scope(size, kind="f", holds=True, **arguments):
    sink = getattr(cuda, f"time_sink_{kind}")(
        size, **{"headless": True, "frame_rate": 0} | arguments
    )
    sink.enable_max_hold(holds)
    sink.enable_min_hold(holds)
    return sink


def feed(sink, *inputs, **options):
    kind = "F" if np.iscomplexobj(inputs[0]) else "f"
    flow(sink, [np.asarray(each, kind) for each in inputs], "", **options)


def screen(sink):
    picture = sink.frame()
    return inside(picture, chart_panel(picture))


def assert_holds(sink, sweeps, trace=0):
    """`sweeps` has a row for each, and NaN where the stream ended. They have 1024 samples."""
    for hold, extreme in (sink.max_hold, np.nanmax), (sink.min_hold, np.nanmin):
        columns, samples = np.array(hold(trace)), extreme(sweeps, axis=0)
        # A sample lies between two columns, of which each also has half a line to a neighbour.
        ends = extreme([sweeps[:, :-1], (sweeps[:, :-1] + sweeps[:, 1:]) / 2], axis=(0, 1))
        beyond = (columns[::2] - samples) * (1 if extreme is np.nanmax else -1)
        assert (beyond >= 0).all()
        assert np.median(np.abs(columns[:-2:2] - ends)) < 1e-6


@pytest.mark.parametrize("pieces", [None, PIECES])
def test_each_part_of_each_input_is_a_trace(pieces):
    inputs = [random_values("c", 50 * 1024 + 100, seed) for seed in range(2)]
    sink = scope(1024, "c", nconnections=2)
    assert np.isnan([sink.line(), sink.max_hold()[:1024]]).all()
    feed(sink, *inputs, pieces=pieces)
    assert sink.samples() == len(inputs[0])
    for trace, values in enumerate(part(each) for each in inputs for part in (np.real, np.imag)):
        sweeps = np.pad(values, (0, 924), constant_values=np.nan).reshape(-1, 1024)
        assert sink.line(trace) == sweeps[-2].tolist()
        assert_holds(sink, sweeps, trace)


@pytest.mark.parametrize("size", [2, 7.3, 1000, 5000.5, 2**20])
def test_any_one_sample_reaches_the_holds(size):
    count = int(2.5 * size)
    for glitch in 0, int(size), count - 1, count // 3:
        sink, values = scope(size, width=64, height=64), np.zeros(count)
        values[glitch] = -3
        feed(sink, values, pieces=[max(glitch, 1), 1, count])
        lows = np.array(sink.min_hold())
        assert np.nanmin(lows) == -3
        turns = (np.nanargmin(lows) + 0.5) / len(lows) - glitch / size
        assert abs(turns - round(turns)) <= 1 / len(lows)


def test_one_glitch_shines_on_the_phosphor_among_all_samples():
    count = 10**9 if cuda.backend() == "cuda" else 3 * 10**6
    glitch = count // 2048 * 1024 + 256
    graph, total, sink = gr.top_block(), cuda.add_ff(), scope(1024, holds=False)
    graph.connect(cuda.noise_source_f(analog.GR_UNIFORM, 0.1), total, cuda.head(4, count), sink)
    joined = cuda.stream_mux(4, [glitch, 1, count - glitch - 1])
    sources = cuda.null_source(4), cuda.vector_source_f([0.8], True), cuda.null_source(4)
    for port, source in enumerate(sources):
        graph.connect(source, (joined, port))
    graph.connect(joined, (total, 1))
    graph.run()
    assert sink.samples() == count
    shining = lit(screen(sink))
    height, width = shining.shape
    rows, columns = np.nonzero(shining[: int(0.43 * height)])
    assert np.abs(columns / width - 0.25).max() < 0.003
    assert 0.04 < rows.min() / height < 0.16
    assert shining[int(0.46 * height) : int(0.54 * height)].all()


def sweeps_of(values, crossings, size, delay, is_automatic):
    """As one pass over the stream finds them."""
    armed, padded = max(delay, 1), np.pad(values, (0, size), constant_values=np.nan)
    while True:
        later = crossings[np.searchsorted(crossings, armed) :]
        trigger = min([*later[:1], armed + size if is_automatic else len(values)])
        if trigger >= len(values):
            return
        yield padded[trigger - delay :][:size]
        armed = trigger + max(size - delay, size // 8)


@pytest.mark.parametrize("pieces", [None, PIECES])
@pytest.mark.parametrize(
    ("mode", "rises", "level", "delay"),
    [
        ("NORM", True, 0.5, 0),
        ("NORM", False, -3.2, 300),
        ("NORM", True, 4.0, 1023),
        ("NORM", False, 0.0, 1000),
        ("AUTO", True, 3.3, 100),
        ("AUTO", True, 99, 0),
    ],
)
def test_a_level_triggers_as_in_one_pass(mode, rises, level, delay, pieces):
    values, sink = random_values("c", 300_000), scope(1024, "c", samp_rate=1000)
    slope = cuda.TRIG_SLOPE_POS if rises else cuda.TRIG_SLOPE_NEG
    sink.set_trigger_mode(getattr(cuda, f"TRIG_MODE_{mode}"), slope, level, delay / 1000, 1)
    feed(sink, values, pieces=pieces)
    beyond = values.imag > level if rises else values.imag < level
    crossings = np.flatnonzero(beyond[1:] & ~beyond[:-1]) + 1
    sweeps = np.array(list(sweeps_of(values.real, crossings, 1024, delay, mode == "AUTO")))
    assert sink.line() == sweeps[~np.isnan(sweeps).any(axis=1)][-1].tolist()
    assert_holds(sink, sweeps)


def test_a_trigger_that_never_comes_draws_nothing():
    sink = scope(100)
    sink.set_trigger_mode(cuda.TRIG_MODE_NORM, level=0.5)
    feed(sink, np.ones(100_000))
    assert np.isnan(sink.max_hold()).all()
    assert not lit(screen(sink)).any()


def test_a_tag_on_the_chosen_input_triggers():
    graph, sink = gr.top_block(), scope(100, nconnections=2, samp_rate=10)
    sink.set_trigger_mode(cuda.TRIG_MODE_TAG, delay=2, channel=1, tag_key="burst")
    ramp = list(range(50_000))
    marks = [(5, "burst"), (700, "burst"), (750, "burst"), (900, "other"), (49_990, "burst")]
    graph.connect(blocks.vector_source_f(ramp, tags=[tag_at(2000, "burst", 0)]), sink)
    graph.connect(
        blocks.vector_source_f(ramp, tags=[tag_at(*each, 0) for each in marks]), (sink, 1)
    )
    graph.run()
    assert sink.line() == list(range(680, 780))
    assert (np.nanmin(sink.min_hold()), np.nanmax(sink.max_hold())) == (680, 49_999)


def test_no_sample_or_tag_is_lost_at_unlock():
    graph, sink = gr.top_block(), scope(100)
    source = pdu.pdu_to_tagged_stream(gr.types.float_t, "burst")
    sink.set_trigger_mode(cuda.TRIG_MODE_TAG, delay=10, tag_key="burst")
    graph.connect(source, sink)
    graph.start()
    for first in range(0, 340, 85):  # the sweep spans three of them
        burst = list(range(first, first + 85))
        post(source, "pdus", pmt.cons(pmt.PMT_NIL, pmt.init_f32vector(85, burst)))
        wait_until(lambda first=first: sink.samples() == first + 85)
        graph.lock()
        graph.unlock()
    graph.stop()
    graph.wait()
    assert sink.line() == list(range(75, 175))


@pytest.mark.parametrize("size", [1e-3, 100])
def test_the_automatic_range_is_found_before_the_first_frame(size):
    sink = scope(100, holds=False)
    sink.enable_autoscale()
    feed(sink, size * np.repeat([1, -1, 0] * 30, 100))
    rows = np.flatnonzero(lit(screen(sink))[:, 333]) / len(screen(sink))
    assert set(np.round(rows, 1)) == {0.1, 0.5, 0.9}


def test_the_automatic_range_forgets_a_transient():
    sink = scope(100, width=400, height=300)
    sink.enable_autoscale()
    feed(sink, [10] + [0] * 99)

    def fills_the_panel():
        feed(sink, np.linspace(-1, 1, 100))
        return lit(screen(sink))[:, 20:].any(axis=1).mean() > 0.35

    assert not fills_the_panel()
    wait_until(fills_the_panel)


def test_qts_trigger_values_serve_too():
    qtgui = pytest.importorskip("gnuradio.qtgui")
    for name in dir(cuda):
        if name.startswith("TRIG_"):
            assert getattr(cuda, name) == int(getattr(qtgui, name))
    sink = scope(4)
    sink.set_trigger_mode(qtgui.TRIG_MODE_NORM, qtgui.TRIG_SLOPE_NEG, 0.5, 0, 0, "")
    feed(sink, [0, 1, 1, 0, 2, 3, 4, 5])
    assert sink.line() == [0, 2, 3, 4]


@pytest.mark.parametrize("per_symbol", [8, 5.37])
def test_folded_at_two_symbols_it_shows_open_eyes(per_symbol):
    symbols = np.random.default_rng(1).choice([-0.7, 0.7], 3000)
    number, share = np.divmod(np.arange(int(2999 * per_symbol)) / per_symbol, 1)
    first, second = symbols[number.astype(int)], symbols[number.astype(int) + 1]
    sink = scope(2 * per_symbol)
    feed(sink, first + (second - first) * (1 - np.cos(np.pi * share)) / 2, pieces=[997, 3])
    shining = lit(screen(sink))
    height, width = shining.shape
    middle = shining[int(0.3 * height) : int(0.7 * height)]
    assert not middle[:, int(0.43 * width) : int(0.57 * width)].any()
    assert middle[:, int(0.14 * width) : int(0.36 * width)].any(axis=1).all()


def test_the_phosphor_is_brighter_where_more_sweeps_go():
    sink = scope(100, holds=False)
    feed(sink, np.repeat([0.5] * 5000 + [-0.5] + [0.5] * 5000 + [0] * 2, 100))
    pixels = screen(sink).sum(axis=2)[:, 333]
    often, once = (
        pixels[int(share * len(pixels)) + np.arange(-3, 4)].max() for share in (0.25, 0.75)
    )
    assert often > 1.5 * once > 3 * pixels[5]


def test_samples_that_are_not_finite_are_gaps():
    sink = scope(8)
    feed(sink, [0, 1, np.nan, 2, np.inf, -np.inf, 3, 3])
    assert (np.nanmin(sink.min_hold()), np.nanmax(sink.max_hold())) == (0, 3)
    assert np.isnan(sink.max_hold()[400:760]).all()
    assert 2 in sink.max_hold()


def test_a_pause_holds_the_picture_and_loses_nothing():
    sink = scope(100, holds=False)
    feed(sink, np.zeros(1000))
    before = screen(sink)
    sink.set_paused(True)
    feed(sink, np.repeat([0.5, 0], 100))
    assert (screen(sink) == before).all()
    sink.set_paused(False)
    assert lit(screen(sink))[len(before) // 4 + np.arange(-2, 3), 333].any()


def test_a_second_run_begins_a_sweep():
    sink = scope(10)
    feed(sink, np.arange(15))
    feed(sink, np.arange(100, 110))
    assert sink.line() == list(range(100, 110))
    sink.clear_holds()
    assert np.isnan(sink.max_hold()).all()


@pytest.mark.parametrize(
    ("make", "argument"),
    [
        (lambda: scope(1.9), "size"),
        (lambda: scope(np.nan), "size"),
        (lambda: scope(8, samp_rate=0), "samp_rate"),
        (lambda: scope(8, "c", nconnections=6), "nconnections"),
        (lambda: scope(8).set_trigger_mode(4), "mode"),
        (lambda: scope(8).set_trigger_mode(1, 2), "slope"),
        (lambda: scope(8).set_trigger_mode(1, level=np.nan), "level"),
        (lambda: scope(8).set_trigger_mode(1, channel=1), "channel"),
        (lambda: scope(8).set_y_axis(1, 1), "min"),
        (lambda: scope(8).line(1), "which"),
    ],
)
def test_a_bad_argument_is_named(make, argument):
    with pytest.raises(ValueError, match=f"^{argument} "):
        make()
