# SPDX-License-Identifier: GPL-3.0-or-later
"""The modulators, beside the stock ones."""

import optparse

import pytest
from catalog.common.values import random_values
from gnuradio import cuda, digital
from streams import assert_close, flow, through

pytestmark = pytest.mark.usefixtures("smallest_rings")


def assert_equal_to_stock(name, arguments, values, tolerance):
    ours, stock = (
        flow(getattr(module, name)(*arguments), [values], "c", [1, 2, 61, 300], tag_every=97)[0]
        for module in (cuda, digital)
    )
    assert 0 <= ours.items - stock.items < 40  # the stock resampler ends a stream early
    assert_close(ours.values[: stock.items], stock.values, tolerance)
    assert ours.tags == stock.tags


@pytest.mark.parametrize(
    ("make", "arguments"),
    [
        (digital.constellation_bpsk, []),
        (digital.constellation_dqpsk, [True, 4]),
        (digital.constellation_dqpsk, [True, 3, False, 0.2]),
        (digital.constellation_8psk, [False, 2.4, True, 0.5, False, False, True]),
        (lambda: digital.qam_constellation(256), [True]),
    ],
)
def test_the_constellation_modulator(make, arguments):
    assert_equal_to_stock("generic_mod", [make(), *arguments], random_values("b", 600), 1e-4)


@pytest.mark.parametrize("arguments", [[], [5, 0.3], [4, 0.5, False, False, False]])
def test_the_gmsk_modulator(arguments):
    values = random_values("b", 200) % (2 if arguments[4:] else 255)
    assert_equal_to_stock("gmsk_mod", arguments, values, 5e-4)  # the stock phase is a float


def test_a_log_has_each_stage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    through(cuda.gmsk_mod(2, log=True), random_values("b", 10))
    sizes = {path.name: path.stat().st_size for path in tmp_path.iterdir()}
    assert sizes == {"nrz.dat": 80 * 4, "gaussian_filter.dat": 160 * 4, "fmmod.dat": 160 * 8}


@pytest.mark.parametrize("name", ["generic_mod", "gmsk_mod"])
def test_command_line_options(name):
    def keywords(modulator):
        parser = optparse.OptionParser()
        modulator.add_options(parser)
        return modulator.extract_kwargs_from_options(parser.parse_args([])[0])

    assert keywords(getattr(cuda, name)) == keywords(getattr(digital, name)) != {}
