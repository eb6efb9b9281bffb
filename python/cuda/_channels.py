# SPDX-License-Identifier: GPL-3.0-or-later
"""Radio impairments, as hierarchies of GPU blocks."""

from gnuradio import gr

from . import cuda_python as cuda

__all__ = ["amp_bal"]


class amp_bal(gr.hier_block2):  # type: ignore[misc]
    """Scales the imaginary part to the real part's RMS, which alpha averages."""

    def __init__(self, alpha: float = 0) -> None:
        port = gr.io_signature(1, 1, gr.sizeof_gr_complex)
        super().__init__("cuda_amp_bal", port, port)
        self.alpha = alpha
        self._meters = cuda.rms_ff(alpha), cuda.rms_ff(alpha)
        parts, whole = cuda.complex_to_float(), cuda.float_to_complex()
        gain, scaled = cuda.divide_ff(), cuda.multiply_ff()
        scaled.set_tag_propagation_policy(gr.TPP_DONT)  # the real part carries the tags
        self.connect(self, parts, whole, self)
        for part, meter in enumerate(self._meters):
            self.connect((parts, part), meter, (gain, part))
        self.connect(gain, scaled, (whole, 1))
        self.connect((parts, 1), (scaled, 1))

    def get_alpha(self) -> float:
        return self.alpha

    def set_alpha(self, alpha: float) -> None:
        for meter in self._meters:
            meter.set_alpha(alpha)
        self.alpha = alpha
