# SPDX-License-Identifier: GPL-3.0-or-later
"""The vector and image displays, offscreen: by their values and by their pixels."""

import numpy as np
import pytest
from catalog.common.values import random_values
from gnuradio import cuda
from pictures import chart_panel, inside, lit
from streams import assert_close, flow

pytestmark = pytest.mark.usefixtures("displays")

OFFSCREEN = {"headless": True, "frame_rate": 0}


def feed(sink, *inputs, **options):
    flow(sink, [np.asarray(each, "f") for each in inputs], "", **options)
    picture = sink.frame()
    return inside(picture, chart_panel(picture))


@pytest.mark.parametrize("pieces", [None, [1, 997, 2]])
@pytest.mark.parametrize(("vlen", "average"), [(1, 0.01), (33, 1), (100, 0.3), (64, 1e-6)])
def test_the_average_and_the_holds_are_those_of_every_vector(vlen, average, pieces):
    inputs = [random_values("f", 9000 * vlen, seed).reshape(-1, vlen) + 5 for seed in range(2)]
    sink = cuda.vector_plot_sink_f(vlen, nconnections=2, **OFFSCREEN)
    sink.set_vec_average(average)
    feed(sink, *inputs, pieces=pieces)
    assert sink.samples() == 9000
    weights = (1 - float(np.float32(average))) ** np.arange(9000)[::-1]
    for trace, vectors in enumerate(inputs):
        assert_close(np.array(sink.line(trace)), np.average(vectors, 0, weights), 1e-6)
        assert sink.max_hold(trace) == vectors.max(axis=0).tolist()
        assert sink.min_hold(trace) == vectors.min(axis=0).tolist()


def test_a_value_that_is_not_finite_spoils_no_average():
    sink = cuda.vector_plot_sink_f(3, **OFFSCREEN)
    sink.set_vec_average(0.5)
    feed(sink, [[1, np.nan, np.inf], [-np.inf, 2, np.nan], [1, 2, np.nan]], pieces=[1])
    np.testing.assert_array_equal([sink.line(), sink.max_hold()], [[1, 2, np.nan]] * 2)


@pytest.mark.parametrize("vlen", [50, 2**20])
def test_one_element_of_one_vector_stays_in_the_max_hold(vlen):
    vectors, sink = np.zeros((3, vlen)), cuda.vector_plot_sink_f(vlen, **OFFSCREEN)
    vectors[1, vlen // 5] = 6
    sink.set_y_axis(-2, 8)
    shining = lit(feed(sink, vectors))
    row = shining.any(axis=1).argmax()
    assert row / len(shining) == pytest.approx(0.2, abs=0.01)
    across = np.flatnonzero(shining[row]).mean() / shining.shape[1]
    assert across == pytest.approx((vlen // 5 + 0.5) / vlen, abs=0.003)
    sink.enable_max_hold(False)
    assert not lit(feed(sink, vectors))[: int(0.78 * len(shining))].any()


@pytest.mark.parametrize(("offset", "size"), [(0, 1e-20), (-90, 3), (1e12, 1e9)])
def test_the_automatic_range_fits_the_values(offset, size):
    shining = lit(feed(cuda.vector_plot_sink_f(9, **OFFSCREEN), offset + size * np.arange(9)))
    rows = np.flatnonzero(shining.any(axis=1)) / len(shining)
    assert 0.03 < rows[0] < 0.1 and 0.9 < rows[-1] < 0.97


@pytest.mark.parametrize(("rows", "columns"), [(4, 5), (3000, 2000), (1, 1)])
def test_a_cell_lands_at_its_place_in_the_colour_of_its_value(rows, columns):
    matrix, sink = np.zeros((rows, columns)), cuda.image_sink_f(rows, columns, **OFFSCREEN)
    matrix[rows // 4, 3 * columns // 5] = 7
    sink.set_intensity_range(0, 10)
    pixels = feed(sink, matrix)
    ys, xs = np.nonzero(pixels.sum(axis=2) > 100)
    height, width, _ = pixels.shape
    assert 1 - (ys.mean() + 0.5) / height == pytest.approx((rows // 4 + 0.5) / rows, abs=0.003)
    assert (xs.mean() + 0.5) / width == pytest.approx((3 * columns // 5 + 0.5) / columns, abs=0.003)
    picture = sink.frame()
    left, top, _, _ = chart_panel(picture)
    on_the_bar = picture[top + int(0.3 * height), left + width + 20, :3]
    assert np.abs(on_the_bar - pixels[ys[0], xs[0]]).max() < 8


def test_a_frame_has_the_peaks_since_the_last():
    sink = cuda.image_sink_f(3, 7, **OFFSCREEN)
    assert np.isnan(sink.cells()).all()
    for seed in range(2):
        matrices = random_values("f", 21 * 1000, seed).reshape(-1, 21) - 9 * seed
        pixels = feed(sink, matrices, pieces=[1, 97])
        assert sink.cells() == matrices.max(axis=0).tolist()
    assert (feed(sink, []) == pixels).all()
    sink.set_paused(True)
    assert (feed(sink, np.zeros(21)) == pixels).all()
    assert sink.cells() == [0] * 21


@pytest.mark.parametrize("size", [(64, 64), (3000, 64), (65, 2001)])
def test_any_size_draws(size):
    options = {"width": size[0], "height": size[1], "name": "a long name, " * 30, **OFFSCREEN}
    sinks = (
        cuda.time_sink_f(**options),
        cuda.vector_plot_sink_f(**options),
        cuda.image_sink_f(**options),
    )
    for sink in sinks:
        sink.set_y_label("é" * 64, "a unit " * 18)
        flow(sink, [random_values("f", 8192)], "")
        assert sink.frame().shape == (size[1], size[0], 4)


@pytest.mark.parametrize(
    ("make", "argument"),
    [
        (lambda: cuda.vector_plot_sink_f(0, **OFFSCREEN), "vlen"),
        (lambda: cuda.vector_plot_sink_f(8, 0, 0, **OFFSCREEN), "step"),
        (lambda: cuda.vector_plot_sink_f(8, np.inf, **OFFSCREEN), "start"),
        (lambda: cuda.vector_plot_sink_f(nconnections=11, **OFFSCREEN), "nconnections"),
        (lambda: cuda.vector_plot_sink_f(**OFFSCREEN).set_vec_average(0), "avg"),
        (lambda: cuda.image_sink_f(0, 1, **OFFSCREEN), "rows"),
        (lambda: cuda.image_sink_f(2**13, 2**12, **OFFSCREEN), "rows"),
        (lambda: cuda.image_sink_f(1, 0, **OFFSCREEN), "columns"),
        (lambda: cuda.image_sink_f(**OFFSCREEN).set_intensity_range(1, np.nan), "min"),
        (lambda: cuda.image_sink_f(**OFFSCREEN).set_x_label("x" * 129), "the length of label"),
    ],
)
def test_a_bad_argument_is_named(make, argument):
    with pytest.raises(ValueError, match=f"^{argument} "):
        make()
