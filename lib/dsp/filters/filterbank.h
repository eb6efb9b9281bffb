// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/job_queue.h"
#include "dsp/spectra/tile_fft_plan.h"
#include "runtime/allocation.h"

#include <memory>
#include <vector>

namespace gr::cuda::dsp {

/*!
 * The filters of a polyphase channelizer. For each hop of input they give one frame,
 * whose forward FFT holds the channels as the stock channelizer has them.
 */
class filterbank
{
public:
    filterbank(unsigned channels, unsigned hop, const std::vector<float>& taps);

    //! How many samples before a hop its frame reads.
    unsigned past() const { return d_rows * d_channels - d_hop; }

    //! By different threads, each of which would repeat the work of a fused load.
    double reads_per_sample() const;

    //! Whether run() does that FFT too, as one job.
    bool transforms() const;

    //! \p first_frame counts from the start of the stream.
    void run(const filter_input<float2>& in,
             uint64_t first_frame,
             float2* out,
             unsigned frames,
             const job_queue& queue) const;

private:
    //! How many frames it takes for the hops to add up to whole rows.
    unsigned alignments() const;

    unsigned d_channels;
    unsigned d_hop;
    unsigned d_rows;            //!< the taps of each channel
    unsigned d_stride;          //!< rows from a frame to the next that has its alignment
    unsigned d_taps_per_branch; //!< when the rows are dealt into that many branches
    device_array<float> d_taps;
    std::unique_ptr<tile_fft_plan> d_fft; //!< if a tile filters and transforms
};

//! Value i of each frame of \p out is value map[i] of that frame of \p in.
void select_channels(const float2* in,
                     const int* map,
                     unsigned channels,
                     float2* out,
                     unsigned frames,
                     cudaStream_t stream);

} // namespace gr::cuda::dsp
