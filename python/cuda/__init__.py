# SPDX-License-Identifier: GPL-3.0-or-later
"""GPU blocks for GNU Radio, with the stock blocks' names, arguments and results."""

from importlib import import_module as _import_module

from ._analog import *  # noqa: F403
from ._channels import *  # noqa: F403
from ._codes import *  # noqa: F403
from ._filters import *  # noqa: F403
from ._modulators import *  # noqa: F403
from ._python_block import basic_block, decim_block, interp_block, sync_block  # noqa: F401
from ._spectra import *  # noqa: F403
from .cuda_python import *  # noqa: F403

# isort: split
from ._accelerate import *  # noqa: F403 (its report() wraps the one above)

_DISPLAYS = (
    *("constellation_sink_c", "image_sink_f", "pi_sink", "spectrum_sink_c"),
    *("time_sink_c", "time_sink_f", "vector_plot_sink_f"),
    *(f"TRIG_MODE_{each}" for each in ("FREE", "AUTO", "NORM", "TAG")),
    *("TRIG_SLOPE_POS", "TRIG_SLOPE_NEG"),
)


def __getattr__(name: str) -> object:
    """Loads the displays on first use, so that the DSP blocks need no Vulkan."""
    if name not in _DISPLAYS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(_import_module(".display_python", __name__), name)
    except ImportError as cause:
        raise AttributeError(
            f"cuda.{name} needs gr-cuda built with ENABLE_DISPLAY, and the Vulkan loader, "
            f"GLFW, libpng and FreeType: {cause}"
        ) from cause


def __dir__() -> list[str]:
    return sorted({*globals(), *_DISPLAYS})
