# SPDX-License-Identifier: GPL-3.0-or-later
"""Models of channels, and of radios' faults."""

from collections.abc import Iterator

import numpy as np

from .common.block import Benchmark, Block, Form
from .common.checks import Case, Refusal, Setter
from .common.companion import Companion, Parameter, count, yes_or_no
from .common.formulas import tone, wide
from .common.values import Array

CHANNELS = "Channel Models"
IMPAIRMENTS = "Impairment Models"
FAULT_LABELS = {
    "phase_noise_mag": "Phase Noise Mag. (dB)",
    "magbal": "IQ Mag. Imbalance",
    "phasebal": "IQ Phase Imbalance",
    "q_ofs": "Quadrature Offset",
    "i_ofs": "Inphase Offset",
    "freq_offset": "Frequency Offset",
    "gamma": "Second Order Distortion",
    "beta": "Third Order Distortion",
}
STEADY_CHANNEL = {
    "noise_voltage": 0,
    "frequency_offset": 1 / 64,
    "epsilon": 1.001,
    "taps": [1, 0.3j, -0.2],
}
# All but the phase noise. The stock tone is exact only at a power of two.
STEADY_FAULTS = dict(
    zip(FAULT_LABELS, [-400, 1.5, 20, 0.25, -0.5, 1 / 64, 0.1, -0.05], strict=True)
)


def steadily_impaired(values: Array) -> Array:
    _, magbal, phasebal, q_ofs, i_ofs, freq_offset, gamma, beta = STEADY_FAULTS.values()
    tuner = tone(freq_offset, np.arange(len(values)))
    z = wide(values) / tuner
    z = z + beta * z * abs(z) ** 2
    z = z + gamma * (z**2 + abs(z) ** 2)
    z = z.real * 10 ** (magbal / 20) * np.exp(1j * np.radians(phasebal)) + 1j * z.imag
    return (z + complex(i_ofs, q_ofs)) * tuner


def impairment_cases(_: str) -> Iterator[Case]:
    yield Case(
        STEADY_FAULTS,
        2e-6,
        steadily_impaired,
        twin_tolerance=2e-5,
        twin_ends_elsewhere=True,
        tags=lambda item: item,
    )


def fading_cases(_: str) -> Iterator[Case]:
    # Once it moves, the stock block's coarse table of cosines soon takes it elsewhere.
    yield Case({"N": 8, "fDTs": 0, "LOS": True, "K": 2, "seed": 5}, 3e-3)


BLOCKS = [
    Block(
        name="channel_model",
        ports="c>c",
        signature="noise_voltage=0.0, frequency_offset=0.0, epsilon=1.0, taps=[1], noise_seed=0, "
        "block_tags=False",
        form=Form.BOUND_BY_HAND,
        doc="A timing offset, multipath, a frequency offset and Gaussian noise, in that order.\n\n"
        "The frequency is in turns a sample, and epsilon is the inputs for each output.\n"
        "A seed gives the same noise on every run.",
        twin="channels",
        differences="The noise is that of `noise_source_c`, whose tail is whole: the stock block "
        "picks from 16,384 values. The phase has 64 bits, and does not drift. It gives "
        "the end of a stream too.",
        companion=Companion(
            "Channel Model",
            CHANNELS,
            [
                Parameter("noise_voltage", "Noise Voltage", "real", 0.0),
                Parameter("freq_offset", "Frequency Offset", "real", 0.0),
                Parameter("epsilon", "Epsilon", "real", 1.0).checking("epsilon > 0"),
                Parameter("taps", "Taps", "complex_vector", 1.0).checking("len(taps) > 0"),
                Parameter("seed", "Seed", "int", 0),
                yes_or_no("block_tags", "Block Tag Propagation"),
            ],
            "${noise_voltage}, ${freq_offset}, ${epsilon}, ${taps}, ${seed}, ${block_tags}",
            [
                "set_noise_voltage(${noise_voltage})",
                "set_frequency_offset(${freq_offset})",
                "set_taps(${taps})",
                "set_timing_offset(${epsilon})",
            ],
            imports="from gnuradio.filter import firdes",
        ),
        cases=lambda _: [Case(STEADY_CHANNEL, 2e-5, lead=8, twin_ends_elsewhere=True)],
        refusals=[
            Refusal("noise_voltage", lambda make: make(np.nan)),
            Refusal("frequency_offset", lambda make: make(0, np.nan)),
            Refusal("epsilon", lambda make: make(epsilon=0)),
            Refusal("noise_seed", lambda make: make(noise_seed=np.inf)),
        ],
        benchmarks=[
            Benchmark("", "0.1, 0.01, 1.0001, [1, 0.2j, -0.1, 0.05], 1", "every impairment"),
            Benchmark("", "0.1", "noise alone"),
        ],
    ),
    Block(
        name="fading_model",
        ports="c>c",
        signature="N, fDTs=0.01, LOS=True, K=4, seed=0",
        methods=["fDTs()", "K()", "step()", "set_K(K)"],
        waiting_methods=["set_fDTs(fDTs)", "set_step(step)"],
        doc="Flat Rayleigh or Rician fading, as a sum of N sinusoids.\n\n"
        "fDTs is the largest Doppler shift, in turns a sample. With LOS there is a direct path\n"
        "too, of K times the others' power.",
        twin="channels",
        differences="A seed gives the stock block's first phases. The paths' angles then move at "
        "the mean speed of its random steps, so the samples part but the statistics agree. `N` "
        "is at most 4096.",
        companion=Companion(
            "Fading Model",
            CHANNELS,
            [
                count("N", "Num Sinusoids", 8).checking("0 < N <= 4096"),
                Parameter("fDTs", "Normalized Max Doppler (fD*Ts)", "real", "10.0/samp_rate"),
                Parameter(
                    "LOS",
                    "LOS Model",
                    "enum",
                    options=["False", "True"],
                    option_labels=["Rayleigh/NLOS", "Rician/LOS"],
                    option_attributes={"hide_K": ["all", "none"]},
                ),
                Parameter("K", "Rician Factor (K)", "real", 4.0, "${ LOS.hide_K }", "K >= 0"),
                Parameter("seed", "Seed", "int", 0).checking("seed >= 0"),
            ],
            "${N}, ${fDTs}, ${LOS}, ${K}, ${seed}",
            ["set_fDTs(${fDTs})", "set_K(${K})"],
        ),
        cases=fading_cases,
        setters=[Setter([3, 0.02, True, 1], "set_K", [9], [3, 0.02, True, 9])],
        refusals=[
            Refusal("N", lambda make: make(0)),
            Refusal("fDTs", lambda make: make(8, np.inf)),
            Refusal("K", lambda make: make(8, K=-1)),
            Refusal("step", lambda make: make(8).set_step(np.nan)),
        ],
        benchmarks=[Benchmark("", "8")],
    ),
    Block(
        name="impairments",
        ports="c>c",
        signature=", ".join(f"{name}=0" for name in FAULT_LABELS),
        methods=[
            each for name in FAULT_LABELS for each in (f"get_{name}()", f"set_{name}({name})")
        ],
        doc="A radio's faults: phase noise, distortion, I/Q imbalance and a DC offset.\n\n"
        "They arise around freq_offset, in turns a sample. phase_noise_mag and magbal are in dB,\n"
        "and phasebal in degrees.",
        twin="channels",
        differences="It is one block, and gives each tag once and the end of a stream. The phase "
        "noise has other samples of the same spectrum.",
        companion=Companion(
            "HW Impairments",
            IMPAIRMENTS,
            [Parameter(name, label, "float", 0) for name, label in FAULT_LABELS.items()],
            ", ".join(f"${{{name}}}" for name in FAULT_LABELS),
            [f"set_{name}(${{{name}}})" for name in FAULT_LABELS],
        ),
        cases=impairment_cases,
        setters=[Setter([0, 1], "set_magbal", [-2], [0, -2])],
        refusals=[Refusal("phasebal", lambda make: make(phasebal=np.nan))],
        benchmarks=[Benchmark("", "-20, 1, 5, 0.1, 0.1, 0.01, 0.1, 0.1", "every impairment")],
    ),
    Block(
        name="quantizer",
        ports="f>f",
        signature="bits=16",
        methods=["get_bits()", "set_bits(bits)"],
        doc="Rounds to a multiple of 2^(1 - bits), and saturates at 2^15 such steps from 0.",
        twin="channels",
        differences="It is one block.",
        companion=Companion(
            "Quantizer",
            IMPAIRMENTS,
            [Parameter("bits", "Bits", "int", 16)],
            "${bits}",
            ["set_bits(${bits})"],
        ),
        cases=lambda _: [Case({"bits": bits}) for bits in (3, 16)],
        setters=[Setter([2], "set_bits", [5], [5])],
        refusals=[Refusal("bits", lambda make: make(np.nan))],
        benchmarks=[Benchmark("", "8")],
    ),
    Block(
        name="amp_bal",
        ports="c>c",
        signature="alpha=0",
        form=Form.HIERARCHY,
        doc="Scales the imaginary part to the real part's RMS, which alpha averages.",
        twin="channels",
        differences="It gives each tag once.",
        companion=Companion(
            "Amplitude Balance",
            IMPAIRMENTS,
            [Parameter("alpha", "Alpha", "float", 0).checking("0 <= alpha <= 1")],
            "${alpha}",
            ["set_alpha(${alpha})"],
        ),
        cases=lambda _: [Case({"alpha": 0.001}, 2e-6, tags=lambda item: item)],
        refusals=[Refusal("alpha", lambda make: make(np.nan))],
        benchmarks=[Benchmark("", "0.001")],
    ),
]
