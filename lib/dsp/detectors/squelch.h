// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/carried_scan.h"
#include "dsp/common/compensated.h"
#include "dsp/detectors/hold_off.h"
#include "dsp/detectors/ranked_flags.h"

namespace gr::cuda::dsp {

struct trigger_word;

struct squelch_settings {
    double decibels;
    double alpha;
    unsigned ramp = 0;
    bool gates = false; //!< only for one channel
};

//! An item that passes while the one before it does not, or the reverse.
struct burst_edge {
    unsigned item; //!< among those of decide()
};

/*!
 * Passes the items at which the smoothed power reaches a threshold. \p Sample is float or
 * float2. A call is decide() and then write(), and all must be on one stream.
 */
template <class Sample>
class squelch
{
public:
    //! Only with one channel can it \p find_edges, or gate.
    squelch(const squelch_settings& given, unsigned channels, bool find_edges);

    //! Takes in \p items, perhaps none.
    void decide(const Sample* in, unsigned items, cudaStream_t stream);

    //! Undoes a decide() of from 1 to most_steps_in_a_pass, to put a shorter in its
    //! place.
    void take_back()
    {
        d_power.take_back();
        d_trigger.take_back();
    }

    void list(const mark_page<burst_edge>& page, cudaStream_t stream) const;

    /*!
     * Gives out \p items. They begin with those of decide(), or if \p is_behind with the
     * last item of the decide() before it.
     */
    void write(const Sample* in,
               Sample* out,
               unsigned items,
               bool is_behind,
               cudaStream_t stream);

    //! On the device: is_high from the item that opens it to the one that closes it.
    const hold_off::state* states() const { return d_trigger.states(); }

    squelch_settings settings;

private:
    unsigned d_channels;
    bool d_finds_edges;
    carried_scan<compensated> d_power;
    hold_off d_trigger;
    growing_array<uint32_t> d_loud;
    growing_array<trigger_word> d_words;
    ranked_flags d_edges;
    ranked_flags d_passing;
    growing_array<unsigned> d_ranks; //!< of d_passing
};

} // namespace gr::cuda::dsp
