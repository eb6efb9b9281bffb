// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filterbank.h"

#include "dsp/launch.cuh"
#include "dsp/sliding_window.cuh"
#include "runtime/device_table.h"

#include <numeric>

// Seen as rows of one sample a channel, the input gives each column a FIR filter. Frames
// that are a whole number of rows apart share their samples, so a thread makes several.
namespace gr::cuda::dsp {
namespace {

constexpr unsigned frames_per_thread = 8;

struct filter_column {
    filter_input<float2> in;
    const float* taps; //!< by branch, position and column
    unsigned taps_per_branch;
    unsigned branches;
    unsigned stride;
    unsigned hop;
    divider channels;
    divider alignments;
    unsigned first_slot;
    float2* out;
    unsigned frames;

    __host__ __device__ void operator()(unsigned thread) const
    {
        const unsigned width = channels.value();
        const auto [rest, column] = channels.divide(thread);
        const auto [run, alignment] = alignments.divide(rest);
        const unsigned first_frame =
            run * frames_per_thread * alignments.value() + alignment;
        if (first_frame >= frames) {
            return;
        }
        float2 sums[frames_per_thread]{};
        for (unsigned branch = 0; branch < branches; ++branch) {
            const int first = first_frame * hop + branch * width + column;
            const float* own_taps = taps + branch * taps_per_branch * width + column;
            slide_window<float>(
                sums,
                taps_per_branch,
                [&](int row) { return in.at(first + row * stride * width, 1, 0); },
                [&](int position, float(&chunk)[frames_per_thread]) {
                    GR_CUDA_UNROLL
                    for (unsigned index = 0; index < frames_per_thread; ++index) {
                        chunk[index] = read_only(own_taps + (position + index) * width);
                    }
                });
        }
        const unsigned slot =
            channels.divide(first_slot + alignment * hop + column).remainder;
        GR_CUDA_UNROLL
        for (unsigned index = 0; index < frames_per_thread; ++index) {
            if (const unsigned frame = first_frame + index * alignments.value();
                frame < frames) {
                out[frame * width + slot] = sums[index];
            }
        }
    }
};

struct select_channel {
    const float2* in;
    const int* map;
    divider channels;
    float2* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        const unsigned position = channels.divide(index).remainder;
        out[index] = read_only(in + (index - position + read_only(map + position)));
    }
};

} // namespace

filterbank::filterbank(unsigned channels, unsigned hop, const std::vector<float>& taps)
    : d_channels(channels),
      d_hop(hop),
      d_rows(divide_up<size_t>(taps.size(), channels)),
      d_stride(hop / std::gcd(channels, hop)),
      d_taps_per_branch(divide_up(divide_up(d_rows, d_stride), frames_per_thread) *
                        frames_per_thread),
      d_taps([&] {
          std::vector<float> table(size_t{ std::min(d_stride, d_rows) } *
                                   d_taps_per_branch * channels);
          for (size_t age = 0; age < taps.size(); ++age) {
              const size_t sample = size_t{ d_rows } * channels - 1 - age;
              const size_t row = sample / channels;
              table[(row % d_stride * d_taps_per_branch + row / d_stride) * channels +
                    sample % channels] = taps[age];
          }
          return device_table(table);
      }())
{
}

void filterbank::run(const filter_input<float2>& in,
                     uint64_t first_frame,
                     float2* out,
                     unsigned frames,
                     cudaStream_t stream) const
{
    const unsigned alignments =
        std::min(d_channels / std::gcd(d_channels, d_hop), frames);
    // Sample n of the stream goes to slot n + hop + 1, as in the stock block.
    const unsigned first_slot = ((first_frame % d_channels + 2) * d_hop + 1) % d_channels;
    const size_t runs = divide_up(frames, alignments * frames_per_thread);
    for_each_index(filter_column{ in,
                                  d_taps.data(),
                                  d_taps_per_branch,
                                  std::min(d_stride, d_rows),
                                  d_stride,
                                  d_hop,
                                  divider(d_channels),
                                  divider(alignments),
                                  first_slot,
                                  out,
                                  frames },
                   runs * alignments * d_channels,
                   stream);
}

void select_channels(const float2* in,
                     const int* map,
                     unsigned channels,
                     float2* out,
                     unsigned frames,
                     cudaStream_t stream)
{
    for_each_index<4>(
        select_channel{ in, map, divider(channels), out }, frames * channels, stream);
}

} // namespace gr::cuda::dsp
