// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/codes/code.h"

#include <gnuradio/fec/generic_decoder.h>
#include <gnuradio/fec/generic_encoder.h>

#include <optional>

namespace gr::cuda {

//! The code of all of \p coders, if cc_encoder or cc_decoder made them all alike.
std::optional<dsp::convolutional_code>
common_code(const std::vector<fec::generic_encoder::sptr>& coders);
std::optional<dsp::convolutional_code>
common_code(const std::vector<fec::generic_decoder::sptr>& coders);

} // namespace gr::cuda
