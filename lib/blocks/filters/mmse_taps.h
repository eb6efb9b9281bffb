// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/filters/fractional.h"

#include <gnuradio/cuda/cuda_error.h>
#include <gnuradio/filter/mmse_fir_interpolator_ff.h>

#include <volk/volk_alloc.hh>

namespace gr::cuda {

/*!
 * The table of a stock MMSE filter, which is private, from its answers to impulses. It is
 * laid out as dsp::mmse_bank takes it.
 */
template <class Stock = gr::filter::mmse_fir_interpolator_ff>
std::vector<float> mmse_taps(float (Stock::*filter)(const float*, float)
                                 const = &Stock::interpolate)
{
    using bank = dsp::mmse_bank;
    const Stock stock;
    if (stock.ntaps() != bank::length || stock.nsteps() != bank::steps) {
        throw error("this GNU Radio's MMSE interpolator has a shape that gr-cuda lacks.");
    }
    std::vector<float> rows;
    for (unsigned step = 0; step <= bank::steps; ++step) {
        for (unsigned tap = 0; tap < bank::length; ++tap) {
            volk::vector<float> impulse(bank::length);
            impulse[tap] = 1;
            rows.push_back(
                (stock.*filter)(impulse.data(), static_cast<float>(step) / bank::steps));
        }
    }
    return rows;
}

} // namespace gr::cuda
