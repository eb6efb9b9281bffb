# SPDX-License-Identifier: GPL-3.0-or-later
"""The spectrum and constellation displays, offscreen, by their pixels."""

import re
import sys
from pathlib import Path

import numpy as np
import pmt
import pytest
from catalog.common import formulas
from catalog.common.values import random_values
from gnuradio import blocks, cuda, gr
from gnuradio.fft import window
from pictures import inside, peak_in, spectrum_panels
from streams import assert_close, flow, post

pytestmark = pytest.mark.usefixtures("displays")


def spectrum(size=4096, **arguments):
    return cuda.spectrum_sink_c(
        size, **{"time_span": 0, "headless": True, "frame_rate": 0} | arguments
    )


def feed(sink, values, **options):
    flow(sink, [values.astype(np.complex64)], "", **options)
    return sink.frame()


def tone(turns, count, level=0):
    return 10 ** (level / 20) * formulas.tone(turns, np.arange(count))


def brightness(picture, panel):
    return inside(picture, panel).sum(axis=2)


@pytest.mark.parametrize("size", [64, 1000, 4096, 20_001, 2**20])
def test_a_tone_lands_at_its_frequency_and_level(size):
    sink = spectrum(size)
    sink.set_y_axis(-100, 0)
    above_centre = size // 5
    picture = feed(sink, tone(above_centre / size, 3 * size, -30))
    assert picture.shape == (720, 1280, 4)
    traces, waterfall = spectrum_panels(picture)
    place = (size // 2 + above_centre + 0.5) / size
    across, down = peak_in(picture, traces)
    assert across == pytest.approx(place, abs=2 / traces[2])
    assert down == pytest.approx(0.3, abs=2 / traces[3])
    for row in brightness(picture, waterfall)[[-2, 1]]:
        brightest = np.flatnonzero(row == row.max()).mean()
        assert brightest / waterfall[2] == pytest.approx(place, abs=2 / waterfall[2])
    # The colour is the bar's at -30 dBFS.
    left, top, width, height = waterfall
    colour = picture[top + 1, left + round(brightest), :3].astype(int)
    assert np.abs(picture[top + int(0.3 * height), left + width + 20, :3] - colour).max() < 8
    assert sink.shares_memory() == (cuda.backend() == "cuda")


@pytest.mark.parametrize("size", [100, 256, 16_384 * 2])
def test_the_mean_and_max_hold_are_those_of_every_frame(size):
    values = random_values("c", 300_000)
    sink = spectrum(size, wintype=window.WIN_HANN)
    assert sink.max_hold() == sink.mean_spectrum() == []
    feed(sink, values, pieces=[1, 70_000, 997])
    power = formulas.mean_power(values, size, window.hann(size), size // 2).reshape(-1, size)
    assert_close(10 ** (np.array(sink.mean_spectrum()) / 10), power.mean(axis=0), 2e-5)
    assert_close(10 ** (np.array(sink.max_hold()) / 10), power.max(axis=0), 2e-5)
    assert sink.samples() == len(power) * (size // 2)
    sink.clear_max_hold()
    assert sink.max_hold() == []


@pytest.mark.parametrize(("start", "time_span"), [(2048 * 1500, 0), (2048 * 3001 + 1000, 0.5)])
def test_a_10_microsecond_burst_in_a_second_of_noise_shows_at_its_time(start, time_span):
    rate = 10**7
    values = 0.01 * random_values("c", rate)
    values[start : start + 100] += tone(0.25, 100, -6)
    picture = feed(spectrum(bw=rate, time_span=time_span), values)
    traces, waterfall = spectrum_panels(picture)
    assert peak_in(picture, traces)[0] == pytest.approx(0.75, abs=0.005)
    lit = brightness(picture, waterfall)[:, int(0.75 * waterfall[2])]
    age = (1 - start / rate) / (time_span or 1)
    assert lit.argmax() / len(lit) == pytest.approx(age, abs=2 / len(lit))
    assert lit.max() > 1.5 * np.sort(lit)[-5]


def test_persistence_shows_how_often_each_level_comes():
    levels = np.repeat([-20, -50, -50, -50, -50, -50, -50, -50, -80], 64 * 200)
    sink = spectrum(64)
    sink.set_y_axis(-100, 0)
    picture = feed(sink, tone(0.25, len(levels), levels))
    traces = spectrum_panels(picture)[0]
    blue = inside(picture, traces)[:, int(traces[2] * 48.5 / 64), 2]
    often, seldom, never = (blue[len(blue) * down // 100 - 2 :][:5].max() for down in (50, 80, 65))
    assert often > seldom + 10 > never + 100


def test_the_automatic_range_follows_the_signal():
    for level in -100, 60:
        values = tone(0.25, 50_000, level) + 10 ** (level / 20 - 1) * random_values("c", 50_000)
        picture = feed(spectrum(), values)
        assert 0.02 < peak_in(picture, spectrum_panels(picture)[0])[1] < 0.25


@pytest.mark.parametrize("size", [1000, 1024])
def test_samples_that_are_not_finite_do_not_blank_the_picture(size):
    values = tone(0.25, 50_000, -20)
    values[::499], values[7::601], values[9::701] = np.nan, -np.inf, 1e38
    sink = spectrum(size)
    picture = feed(sink, values)
    assert np.isfinite(sink.mean_spectrum()).all()
    assert max(sink.mean_spectrum()) == pytest.approx(-20, abs=0.2)
    assert peak_in(picture, spectrum_panels(picture)[0])[0] == pytest.approx(0.75, abs=0.002)


@pytest.mark.parametrize("offset", [10_240, 10_300])
def test_a_tag_retunes_the_axis_and_clears_the_max_hold_at_its_item(offset):
    values = np.r_[tone(0.25, offset), tone(-0.25, 10_000, -20)].astype(np.complex64)
    tags = [
        gr.tag_utils.python_to_tag((item, pmt.intern("rx_freq"), pmt.to_pmt(value)))
        for item, value in [(offset, 433e6), (offset + 3000, "nonsense"), (offset + 6000, 433e6)]
    ]
    tagged, expected = spectrum(256, fc=1e6), spectrum(256, fc=433e6)
    untuned = spectrum(256, fc=1e6)
    for sink in tagged, expected, untuned:
        sink.set_y_axis(-100, 0)
    graph = gr.top_block()
    graph.connect(blocks.vector_source_c(values.tolist(), tags=tags), tagged)
    graph.run()
    assert tagged.center_freq() == 433e6
    assert max(tagged.max_hold()) == pytest.approx(-20, abs=1e-3)
    pictures = tagged.frame(), feed(expected, values), feed(untuned, values)
    (_, top, _, height), waterfall = spectrum_panels(pictures[0])
    ours, same, other = (
        picture[top + height + 2 : waterfall[1] - 9, :1200] for picture in pictures
    )
    assert np.array_equal(ours, same)
    assert not np.array_equal(ours, other)


def test_a_message_or_the_setter_retunes():
    sink = spectrum(64)
    sink.set_frequency_range(5e6, 2e6)
    assert sink.center_freq() == 5e6
    post(sink, "freq", pmt.cons(pmt.intern("freq"), pmt.from_double(7e6)))
    feed(sink, tone(0, 1000))
    assert sink.center_freq() == 7e6


def test_a_pause_holds_the_picture_and_loses_nothing():
    sink = spectrum(256)
    before = feed(sink, tone(0.25, 10_000, -20))
    sink.set_paused(True)
    assert np.array_equal(feed(sink, tone(-0.25, 10_000)), before)
    sink.set_paused(False)
    after = sink.frame()
    assert peak_in(after, spectrum_panels(after)[0])[0] == pytest.approx(0.25, abs=0.005)


def constellation_panel(picture):
    return brightness(picture, spectrum_panels(picture)[0])


def test_qpsk_gives_four_clusters_and_one_stray_sample_shows():
    symbols = np.random.default_rng(1).choice([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j], 2_000_000)
    values = symbols + 0.03 * random_values("c", len(symbols))
    values[1234:1238] = 0.3 + 1.7j, np.nan, np.inf, 50
    panel = constellation_panel(
        feed(cuda.constellation_sink_c(2, headless=True, frame_rate=0), values)
    )
    rows, columns = np.indices(panel.shape)
    places = ((columns + 0.5) / len(panel) * 4 - 2) + 1j * (2 - (rows + 0.5) / len(panel) * 4)
    nearest = np.sign(places.real) + 1j * np.sign(places.imag)
    for corner in set(symbols[:100]):
        assert abs(places[(panel > 500) & (nearest == corner)].mean() - corner) < 0.01
    strays = places[(panel > 150) & (np.abs(places - nearest) > 0.2) & (np.abs(places.real) < 0.45)]
    strays = strays[np.abs(strays.real) > 0.05]  # not where grid lines cross
    assert len(strays) > 0
    assert np.abs(strays - (0.3 + 1.7j)).max() < 0.02


def test_a_constellation_fades_and_takes_a_new_extent():
    sink = cuda.constellation_sink_c(2, headless=True, frame_rate=0)

    def lit_at(picture, place):
        panel = constellation_panel(picture)
        row, column = (int((part / 2 + 0.5) * len(panel)) for part in (-place.imag, place.real))
        return panel[row - 2 : row + 3, column - 2 : column + 3].max()

    first = lit_at(feed(sink, np.full(1000, 0.7 + 0.7j)), 0.35 + 0.35j)
    assert first > 600
    for _ in range(300):
        if lit_at(feed(sink, np.full(1000, -0.7 - 0.7j)), 0.35 + 0.35j) < first - 150:
            break
    else:
        pytest.fail("it never faded")
    sink.set_extent(1)
    assert sink.extent() == 1
    picture = feed(sink, np.full(1000, 0.7 + 0.7j))
    assert lit_at(picture, 0.7 + 0.7j) == first
    assert lit_at(picture, -0.35 - 0.35j) < 150


@pytest.mark.parametrize("size", [(64, 64), (3000, 64), (65, 2001)])
def test_any_size_draws(size):
    shape = {"width": size[0], "height": size[1], "name": "a long name, " * 30}
    for sink in spectrum(64, **shape), cuda.constellation_sink_c(headless=True, **shape):
        assert feed(sink, random_values("c", 1000)).shape == (size[1], size[0], 4)


@pytest.mark.parametrize(
    ("make", "argument"),
    [
        (lambda: spectrum(63), "fftsize"),
        (lambda: spectrum(2**20 + 1), "fftsize"),
        (lambda: spectrum(bw=0), "bw"),
        (lambda: spectrum(fc=np.nan), "fc"),
        (lambda: spectrum(time_span=-1), "time_span"),
        (lambda: spectrum(width=10), "width"),
        (lambda: spectrum(frame_rate=-1), "frame_rate"),
        (lambda: spectrum().set_y_axis(0, -10), "min"),
        (lambda: cuda.constellation_sink_c(0), "extent"),
    ],
)
def test_a_bad_argument_is_named(make, argument):
    with pytest.raises(ValueError, match=f"^{argument} "):
        make()


def test_every_stock_window_reads_a_tone_at_its_level():
    for kind in set(window.win_type.__members__.values()):
        sink = spectrum(256, wintype=kind, width=64, height=64)
        flow(sink, [tone(0.25, 1000, -7).astype(np.complex64)], "")
        assert sink.mean_spectrum()[192] == pytest.approx(-7, abs=1e-3), kind


def test_displays_come_and_go_without_reloading_the_driver():
    def libraries():
        return set(
            re.findall(r"/\S*lib(?:vulkan|GLX_nvidia)\S*", Path("/proc/self/maps").read_text())
        )

    for _ in range(100 if cuda.backend() == "cuda" else 2):
        sink = cuda.constellation_sink_c(headless=True, width=64, height=64, frame_rate=0)
        assert sink.frame().shape == (64, 64, 4)
        in_use = libraries()
        del sink
        assert libraries() == in_use


def test_the_interpreter_exits_while_displays_draw(run):
    script = """
from gnuradio import analog, cuda, gr
import time
graph, noise = gr.top_block(), cuda.noise_source_c(analog.GR_UNIFORM, 1)
sinks = [cuda.spectrum_sink_c(width=200, height=200), cuda.constellation_sink_c(width=200)]
for sink in sinks:
    graph.connect(noise, sink)
graph.start()
while min(sink.frames_drawn() for sink in sinks) < 3:
    time.sleep(0.01)
print("offscreen:", not any(sink.has_open_window() for sink in sinks))
"""
    output = run(sys.executable, "-c", script)
    assert "offscreen: True" in output
    assert "error" not in output
