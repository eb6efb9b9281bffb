// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/carried_scan.h"
#include "dsp/common/indexing.h"
#include "dsp/detectors/hold_off.h"
#include "dsp/detectors/ranked_flags.h"

namespace gr::cuda::dsp {

struct peak_settings {
    //! A power to exceed, or if is_relative, a multiple of the recent mean power.
    float threshold;
    bool is_relative;
    unsigned spacing; //!< the least, in items, from one peak to the next. Above 0.
    unsigned length;  //!< of the correlator
};

struct correlation_peak {
    unsigned item;
    float power_before;
    float power;
    float power_after;
    float2 correlation;
    float input_power; //!< the largest among the items that were correlated
};

//! The power of the items that were not silent, and their share, both smoothed.
struct mean_power {
    float sum;
    float weight;
};

/*!
 * From an item whose correlation is above the threshold, it climbs until the power stops
 * rising, and marks that item. A call is search() and list(), and all must be on one
 * stream.
 */
class peak_finder
{
public:
    explicit peak_finder(const peak_settings& given);

    /*!
     * \p correlation has \p items + 2 values, from the item before the first. Value n is
     * of the \p input from its n'th item on. Both must last until list() has run.
     */
    void search(const float2* correlation,
                const filter_input<float2>& input,
                unsigned items,
                cudaStream_t stream);

    //! Undoes a search() of from 1 to most_steps_in_a_pass, to put a shorter in its
    //! place.
    void take_back()
    {
        if (settings.is_relative) {
            d_mean.take_back();
        }
        d_trigger.take_back();
    }

    void list(const mark_page<correlation_peak>& page, cudaStream_t stream) const;

    //! On the device, once the calls so far have run.
    const mean_power* mean() const { return d_mean.states(); }

    peak_settings settings;

private:
    const float2* d_correlation = nullptr;
    filter_input<float2> d_input{};
    carried_scan<mean_power> d_mean;
    hold_off d_trigger{ 1 };
    growing_array<uint32_t> d_summits;
    ranked_flags d_peaks;
};

} // namespace gr::cuda::dsp
