// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "runtime/allocation.h"

#include <vector>

// Resampling by any ratio. An output's place in the input is a fixed-point number of
// filters, so that sums of steps are exact and each output can find its own.
namespace gr::cuda::dsp {

constexpr unsigned place_fraction_bits = 32;
constexpr uint64_t one_filter = uint64_t{ 1 } << place_fraction_bits;

//! The places of a call's outputs, all below 2^63.
struct place_ramp {
    uint64_t first;
    uint64_t step;
    const uint64_t* listed = nullptr; //!< on the device. If given, it holds them instead.

    __host__ __device__ uint64_t at(unsigned output) const
    {
        return first + step * output;
    }
};

template <class Sample>
struct fractional_call {
    filter_input<Sample> in; //!< it starts at the window of place 0
    place_ramp places;
    Sample* out;
    unsigned outputs;
    unsigned channels;
};

/*!
 * A bank of filters to each item, with a straight line between neighbours. At a place of
 * i items, f filters and a fraction a, the output is the sum over k of
 * h(k * filters + f + a) times x[i - k]. It takes no listed places.
 */
template <class Sample, class Tap>
class blending_bank
{
public:
    blending_bank(unsigned filters, const std::vector<Tap>& taps);

    //! How many items before the newest an output reads.
    unsigned past() const { return d_length - 1; }

    void run(const fractional_call<Sample>& call, cudaStream_t stream) const;

private:
    unsigned d_filters;
    unsigned d_length;        //!< of each filter
    device_array<Tap> d_taps; //!< padded to whole filters, then likewise their slopes
};

//! GNU Radio's MMSE interpolator. A place is in items, and takes the nearest filter.
class mmse_bank
{
public:
    static constexpr unsigned length = 8;
    static constexpr unsigned steps = 128;

    //! \p rows holds steps + 1 filters, each from its oldest item's tap on.
    explicit mmse_bank(const std::vector<float>& rows);

    //! Every window must lie within the input.
    template <class Sample>
    void run(const fractional_call<Sample>& call, cudaStream_t stream) const;

private:
    device_array<float> d_rows;
};

} // namespace gr::cuda::dsp
