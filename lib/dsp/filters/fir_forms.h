// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/filters/fir.h"

// The ways to run a FIR filter, among which fir::make() chooses.
namespace gr::cuda::dsp {

/*!
 * The taps as one reversed row for each output phase: with I for the interpolation and D
 * for the decimation, output q * I + r is the dot product of row r and the `length` items
 * from q * D + start_of(r) on.
 */
template <class Tap>
struct tap_rows {
    fir_shape shape;
    unsigned length;
    std::vector<Tap> taps;

    //! How many items one period of outputs reads.
    unsigned reach() const { return shape.start_of(shape.interpolation - 1) + length; }
};

//! \p call, with its input starting at the window of the period's first output.
template <class Sample>
fir_call<Sample> from_period_start(fir_call<Sample> call, const fir_shape& shape)
{
    call.in.start -= static_cast<int>(shape.start_of(call.first_phase));
    return call;
}

//! The taps that the direct form applies to each of the D streams that it makes of the
//! input.
template <class Tap>
unsigned direct_taps_per_branch(const tap_rows<Tap>& rows)
{
    return divide_up(divide_up(rows.reach(), rows.shape.decimation), direct_run) *
           direct_run;
}

constexpr unsigned most_direct_taps_per_branch = 4096;

//! Threads slide a window of registers along the input.
template <class Sample, class Tap>
std::unique_ptr<fir<Sample>> make_direct_fir(const tap_rows<Tap>& rows);

//! A dot product for each output, for shapes in which outputs share little.
template <class Sample, class Tap>
std::unique_ptr<fir<Sample>> make_dot_product_fir(const tap_rows<Tap>& rows);

//! Overlap-save in one kernel. It does not interpolate.
template <class Sample, class Tap>
std::unique_ptr<fir<Sample>> make_overlap_save_fir(const tap_rows<Tap>& rows);

//! Its cost for each complex input, in the direct form's real multiply-adds.
double overlap_save_cost(unsigned taps);

} // namespace gr::cuda::dsp
