# SPDX-License-Identifier: GPL-3.0-or-later
"""The types of samples, and seeded random ones."""

from typing import Any

import numpy as np

Array = Any  # NumPy's, of any shape and type

KINDS: dict[str, Any] = {
    "b": np.uint8,
    "8": np.int8,
    "s": np.int16,
    "i": np.int32,
    "f": np.float32,
    "c": np.complex64,
}


def random_values(letter: str, count: int, seed: int = 0) -> Array:
    random = np.random.default_rng([seed, count])
    kind = KINDS[letter]
    if letter in "fc":
        return random.standard_normal(count * (2 if letter == "c" else 1), np.float32).view(kind)
    return random.integers(np.iinfo(kind).min, np.iinfo(kind).max, count, kind, endpoint=True)


def taps_of(count: int, letter: str = "f") -> list[complex]:
    return list(random_values(letter, count, seed=1).tolist())
