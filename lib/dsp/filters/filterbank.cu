// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/filterbank.h"

#include "dsp/filters/filter_column.cuh"
#include "dsp/spectra/short_fft.cuh"
#include "dsp/spectra/tile_fft.cuh"
#include "runtime/device_table.h"

#include <numeric>

namespace gr::cuda::dsp {
namespace {

// With no oversampling a thread block makes whole frames, and so can transform them too.
template <unsigned Channels>
__global__ void __launch_bounds__(block_threads) channelize_kernel(filter_column job)
{
    static_assert(frames_per_thread == short_fft<Channels>::points);
    using fft = short_fft<Channels>;
    job.channels = divider(Channels); // constants, so that the addresses fold
    job.alignments = divider(1);
    job.hop = Channels;
    job.stride = job.branches = 1;
    const unsigned first_frame = blockIdx.x * fft::per_block;
    job.prefetch_newest(first_frame, fft::per_block);
    job.filter(blockIdx.x * block_threads + threadIdx.x, [=](unsigned slot) {
        return [=](unsigned frame, float2 value) {
            fft::cell(frame - first_frame, slot) = value;
        };
    });
    fft::forward([&](unsigned frame, unsigned bin, float2 value) {
        if (first_frame + frame < job.frames) {
            job.out[(first_frame + frame) * Channels + bin] = value;
        }
    });
}

using one_pass_kernel = void (*)(filter_column);

one_pass_kernel one_pass_for(unsigned channels, unsigned hop)
{
    switch (active_backend().is_gpu() && hop == channels ? channels : 0) {
    case 32:
        return channelize_kernel<32>;
    case 64:
        return channelize_kernel<64>;
    case 128:
        return channelize_kernel<128>;
    case 256:
        return channelize_kernel<256>;
    default:
        return nullptr;
    }
}

// The same for any oversampling, and any number of channels that tile_fft takes.
template <bool IsLarge>
struct channelize_tile {
    static constexpr unsigned resident_tiles = IsLarge ? 3 : 4;
    filter_column job;
    tile_fft fft;

    __host__ __device__ unsigned columns() const
    {
        return fft.frames / frames_per_thread * job.channels.value();
    }

    __host__ __device__ __forceinline__ void operator()(unsigned tile,
                                                        float2* cells) const
    {
        const unsigned first = tile * fft.frames;
        if constexpr (!IsLarge) { // it would slow those by a tenth
            job.prefetch_newest(first, fft.frames);
        }
        tile_loop(columns(), [&](unsigned column) {
            job.filter(tile * columns() + column, [&](unsigned slot) {
                float2* const cell = cells + read_only(fft.input_cells + slot);
                return [&, cell](unsigned frame, float2 value) {
                    cell[(frame - first) * fft.frame_step] = value;
                };
            });
        });
        transform_tile(fft, cells, job.frames - first, [&](unsigned frame, unsigned bin) {
            return strided{ job.out + ((first + frame) * job.channels.value() + bin),
                            fft.part_bins() };
        });
    }
};

template <bool IsLarge>
void channelize_tiles(const filter_column& job,
                      const tile_fft_plan& plan,
                      cudaStream_t stream)
{
    const channelize_tile<IsLarge> body{ job, plan.fft() };
    const unsigned rounds = divide_up(body.columns(), block_threads);
    const unsigned warps = divide_up(body.columns(), rounds * warp_threads);
    for_each_tile(body,
                  divide_up(job.frames, body.fft.frames),
                  plan.bytes(),
                  stream,
                  warps * warp_threads);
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
    if (one_pass_for(channels, hop) != nullptr || shape.part_bins() < least_part_bins) {
        return;
    }
    const unsigned aligned = alignments();
    constexpr unsigned wanted_columns = 2 * block_threads; // so its FFTs fill the warps
    const unsigned runs =
        std::max<size_t>(1, wanted_columns / (size_t{ aligned } * channels));
    const size_t frames = size_t{ aligned } * runs * frames_per_thread;
    if (shape.frame_bytes() * frames <= most_tile_bytes()) {
        d_fft = std::make_unique<tile_fft_plan>(shape, frames, tile_order::bins_together);
        allow_large_tiles<channelize_tile<true>>();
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
                     cudaStream_t stream) const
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
    if (const auto kernel = one_pass_for(d_channels, d_hop)) {
        kernel<<<blocks_for(threads, 1), block_threads, 0, stream>>>(job);
        active_backend().check_launches();
    } else if (d_fft) {
        (d_fft->bytes() > usual_tile_bytes
             ? channelize_tiles<true>
             : channelize_tiles<false>)(job, *d_fft, stream);
    } else {
        for_each_index(job, threads, stream);
    }
}

bool filterbank::transforms() const
{
    return d_fft || one_pass_for(d_channels, d_hop) != nullptr;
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
