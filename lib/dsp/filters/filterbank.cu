// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/filterbank.h"

#include "dsp/common/launch_job.cuh"
#include "dsp/common/tiles.cuh"
#include "dsp/filters/channelizer_jobs.cuh"
#include "runtime/device_table.h"

#include <numeric>

namespace gr::cuda::dsp {
namespace {

// With no oversampling, a few sizes have a job of their own.
bool is_short_channelizer(unsigned channels, unsigned hop)
{
    return active_backend().is_gpu() && hop == channels && channels >= 32 &&
           channels <= 256 && (channels & (channels - 1)) == 0;
}

template <unsigned Channels = 32>
void channelize_short(const filter_column& job, unsigned blocks, const job_queue& queue)
{
    if (job.channels.value() == Channels) {
        launch_job(short_channelizer<Channels>{ job }, { blocks, block_threads }, queue);
    } else if constexpr (Channels < 256) {
        channelize_short<2 * Channels>(job, blocks, queue);
    }
}

template <bool IsLarge>
void channelize_tiles(const filter_column& job,
                      const tile_fft_plan& plan,
                      const job_queue& queue)
{
    const tiled_channelizer<IsLarge> body{ job, plan.fft() };
    const unsigned rounds = divide_up(body.columns(), block_threads);
    const unsigned warps = divide_up(body.columns(), rounds * warp_threads);
    const unsigned tiles = divide_up(job.frames, body.fft.frames);
    launch_job_or(
        queue,
        [&] {
            launch_job(body, { tiles, warps * warp_threads, plan.bytes() }, queue);
        },
        [=, bytes = plan.bytes()] {
            each_tile_on_cpu(tiles, bytes, [&](unsigned tile, float2* cells) {
                body.channelize(own_pointers{}, own_pointers{}, tile, cells);
            });
        });
}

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
      d_taps_per_branch(divide_up(divide_up(d_rows, d_stride), taps_per_chunk) *
                        taps_per_chunk),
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
    constexpr unsigned least_part_bins = 8; // shorter stores waste the sectors of L2
    const tile_fft_shape shape(channels);
    if (is_short_channelizer(channels, hop) || shape.part_bins() < least_part_bins) {
        return;
    }
    const unsigned aligned = alignments();
    constexpr unsigned wanted_columns = 2 * block_threads; // so its FFTs fill the warps
    const unsigned runs =
        std::max<size_t>(1, wanted_columns / (size_t{ aligned } * channels));
    const size_t frames = size_t{ aligned } * runs * frames_per_thread;
    if (shape.frame_bytes() * frames <= most_tile_bytes()) {
        d_fft = std::make_unique<tile_fft_plan>(shape, frames, tile_order::bins_together);
        if (active_backend().is_gpu()) {
            allow_large_job<tiled_channelizer<true>>(most_tile_bytes());
        }
    }
}

unsigned filterbank::alignments() const
{
    return d_channels / std::gcd(d_channels, d_hop);
}

void filterbank::run(const filter_input<float2>& in,
                     uint64_t first_frame,
                     float2* out,
                     unsigned frames,
                     const job_queue& queue) const
{
    const unsigned aligned = d_fft ? alignments() : std::min(alignments(), frames);
    // Sample n of the stream goes to slot n + hop + 1, as in the stock block.
    const unsigned first_slot = ((first_frame % d_channels + 2) * d_hop + 1) % d_channels;
    const size_t runs = divide_up(frames, aligned * frames_per_thread);
    const filter_column job{ in,
                             d_taps.data(),
                             d_taps_per_branch,
                             std::min(d_stride, d_rows),
                             d_stride,
                             d_hop,
                             divider(d_channels),
                             divider(aligned),
                             first_slot,
                             out,
                             frames };
    const size_t threads = runs * aligned * d_channels;
    if (is_short_channelizer(d_channels, d_hop)) {
        channelize_short(job, blocks_for(threads, 1), queue);
    } else if (d_fft) {
        (d_fft->bytes() > usual_tile_bytes ? channelize_tiles<true>
                                           : channelize_tiles<false>)(job, *d_fft, queue);
    } else {
        for_each_index(job, threads, queue.stream);
    }
}

double filterbank::reads_per_sample() const
{
    return std::min(d_stride, d_rows) * (d_taps_per_branch + frames_per_thread - 1.0) /
           frames_per_thread * d_channels / d_hop;
}

bool filterbank::transforms() const
{
    return d_fft || is_short_channelizer(d_channels, d_hop);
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
