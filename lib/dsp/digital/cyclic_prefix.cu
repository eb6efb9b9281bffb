// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/cyclic_prefix.h"

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"
#include "runtime/device_table.h"

#include <cmath>

namespace gr::cuda::dsp {
namespace {

constexpr unsigned samples_per_thread = 4;

struct prefix_samples {
    span_list<cyclic_prefixer::span> spans;
    divider cycle;
    unsigned cycle_symbols;
    const unsigned* starts;
    unsigned symbol_length;
    unsigned fade_length;
    const float* rise;
    const float2* passed_start;
    const float2* in;
    float2* out;
    unsigned count;

    struct source {
        int index;         //!< in the input, or -1 after a packet's last symbol
        unsigned offset;   //!< from the start of the prefix
        int fading_symbol; //!< the one before, or `none`
    };
    static constexpr int none = -2;

    __host__ __device__ source source_of(unsigned output) const
    {
        const cyclic_prefixer::span span = spans.around(output);
        const divider::result place =
            cycle.divide(span.first_sample + output - span.first_output);
        unsigned in_cycle = 0;
        unsigned start = 0;
        unsigned end = cycle.value();
        for (unsigned after = cycle_symbols; after - in_cycle > 1;) {
            const unsigned middle = (in_cycle + after) / 2;
            const unsigned sample = read_only(starts + middle);
            const bool is_passed = sample <= place.remainder;
            in_cycle = is_passed ? middle : in_cycle;
            start = is_passed ? sample : start;
            after = is_passed ? after : middle;
            end = is_passed ? end : sample;
        }
        const int symbol = span.cycle_symbol +
                           static_cast<int>(place.quotient * cycle_symbols + in_cycle);
        const unsigned left = end - place.remainder;
        const unsigned in_symbol = (left > symbol_length ? 2 : 1) * symbol_length - left;
        return { symbol < span.end ? static_cast<int>(symbol * symbol_length + in_symbol)
                                   : -1,
                 place.remainder - start,
                 symbol > span.begin ? symbol - 1 : none };
    }

    __host__ __device__ float2 faded(float2 value, const source& from) const
    {
        float2 old{};
        if (from.fading_symbol != none) {
            old = from.fading_symbol < 0
                      ? passed_start[from.offset]
                      : in[from.fading_symbol * symbol_length + from.offset];
        }
        const float up = rise[from.offset];
        const float down = rise[fade_length - 1 - from.offset];
        return { value.x * up + old.x * down, value.y * up + old.y * down };
    }

    // A thread finds all its sources first, so that their loads are in flight together.
    __host__ __device__ void operator()(unsigned thread) const
    {
        const unsigned first =
            thread / block_threads * block_threads * samples_per_thread +
            thread % block_threads;
        source sources[samples_per_thread];
        float2 values[samples_per_thread];
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < samples_per_thread; ++step) {
            const unsigned output = first + step * block_threads;
            sources[step] = output < count ? source_of(output) : source{ -1, 0, none };
        }
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < samples_per_thread; ++step) {
            const int index = sources[step].index;
            values[step] = index >= 0 ? read_only(in + index) : float2{};
        }
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < samples_per_thread; ++step) {
            if (const unsigned output = first + step * block_threads; output < count) {
                out[output] = sources[step].offset < fade_length
                                  ? faded(values[step], sources[step])
                                  : values[step];
            }
        }
    }
};

std::vector<unsigned> starts_of(unsigned symbol_length, const std::vector<int>& prefixes)
{
    std::vector<unsigned> starts(1, 0);
    for (const int prefix : prefixes) {
        starts.push_back(starts.back() + prefix + symbol_length);
    }
    return starts;
}

//! A raised cosine, without its ends of 0 and 1.
std::vector<float> rise_of(unsigned length)
{
    std::vector<float> rise(length);
    for (unsigned index = 0; index < length; ++index) {
        rise[index] = (1 - std::cos(M_PI * (index + 1) / (length + 1))) / 2;
    }
    return rise;
}

} // namespace

cyclic_prefixer::cyclic_prefixer(unsigned symbol_length,
                                 const std::vector<int>& prefix_lengths,
                                 unsigned fade_length)
    : d_symbol_length(symbol_length),
      d_fade_length(fade_length),
      d_starts(starts_of(symbol_length, prefix_lengths)),
      d_starts_on_device(device_table(d_starts)),
      d_rise(device_table(rise_of(fade_length))),
      d_passed_start(device_table(std::vector<float2>(fade_length)))
{
}

int64_t cyclic_prefixer::first_sample_of(int64_t symbol) const
{
    return symbol / cycle_symbols() * cycle_samples() +
           d_starts[symbol % cycle_symbols()];
}

int64_t cyclic_prefixer::symbol_at(int64_t sample) const
{
    const auto next =
        std::upper_bound(d_starts.begin(), d_starts.end(), sample % cycle_samples());
    return sample / cycle_samples() * cycle_symbols() + (next - d_starts.begin() - 1);
}

void cyclic_prefixer::run(const std::vector<span>& spans,
                          const float2* in,
                          unsigned passed,
                          float2* out,
                          unsigned count,
                          cudaStream_t stream)
{
    for_each_index(prefix_samples{ d_spans.upload(spans, stream),
                                   divider(d_starts.back()),
                                   static_cast<unsigned>(cycle_symbols()),
                                   d_starts_on_device.data(),
                                   d_symbol_length,
                                   d_fade_length,
                                   d_rise.data(),
                                   d_passed_start.data(),
                                   in,
                                   out,
                                   count },
                   size_t{ blocks_for(count, samples_per_thread) } * block_threads,
                   stream);
    if (passed > 0 && d_fade_length > 0) {
        active_backend().copy(d_passed_start.data(),
                              in + size_t{ passed - 1 } * d_symbol_length,
                              d_fade_length * sizeof(float2),
                              cudaMemcpyDeviceToDevice,
                              stream);
    }
}

} // namespace gr::cuda::dsp
