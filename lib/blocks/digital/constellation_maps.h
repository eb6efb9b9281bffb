// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/digital/decisions.h"

#include <gnuradio/digital/constellation.h>

// What GNU Radio's constellation objects do on the host, as work for the device.
namespace gr::cuda {

template <class In, class Out>
struct constellation_map {
    unsigned inputs;  //!< for each symbol
    unsigned outputs; //!< likewise
    dsp::symbol_map<In, Out> run;
};

// Each throws bad_argument if it cannot follow the constellation.

constellation_map<uint8_t, float2> encoder_of(const digital::constellation_sptr& given);
constellation_map<float2, uint8_t> decoder_of(const digital::constellation_sptr& given);

/*!
 * From GNU Radio 3.10.8 on a constellation has a noise power, which this sets to
 * \p new_power if that is above 0. Before, \p latest_power stands in for it likewise.
 */
constellation_map<float2, float> soft_decoder_of(const digital::constellation_sptr& given,
                                                 float new_power,
                                                 float latest_power);

} // namespace gr::cuda
