// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/iir.h"

#include "dsp/common/growing_array.h"
#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"
#include "runtime/device_table.h"

namespace gr::cuda::dsp {
namespace {

struct add_times_j {
    const float2* in;
    float2* out;

    __host__ __device__ void operator()(size_t index) const
    {
        const float2 added = read_only(in + index);
        out[index] = { out[index].x - added.y, out[index].y + added.x };
    }
};

//! The real and the imaginary part of a complex response, each on I and Q alike.
class complex_iir final : public iir
{
public:
    complex_iir(const std::vector<state_space>& parts, unsigned channels)
        : d_channels(channels),
          d_real(parallel_iir::make(parts[0], 2 * channels)),
          d_imaginary(parallel_iir::make(parts[1], 2 * channels))
    {
    }

    void run(const void* in, void* out, unsigned items, cudaStream_t stream) override
    {
        const size_t values = size_t{ items } * d_channels;
        float2* const imaginary = d_scratch.at_least(values, stream);
        d_real->run(in, out, items, stream);
        d_imaginary->run(in, imaginary, items, stream);
        for_each_index(
            add_times_j{ imaginary, static_cast<float2*>(out) }, values, stream);
    }

private:
    const unsigned d_channels;
    const std::unique_ptr<iir> d_real;
    const std::unique_ptr<iir> d_imaginary;
    growing_array<float2> d_scratch;
};

struct lagged_tap {
    double2 weight;
    unsigned lag;
    bool is_feedback;
};

struct remembered {
    double2 input;
    double2 output;
};

// The stock block's arithmetic, a thread to a channel. The direct form of a high order
// needs every bit of fp64, whose slow rate on some GPUs a single thread does not feel.
struct direct_form {
    const lagged_tap* taps;
    unsigned tap_count;
    remembered* memory; //!< a ring of mask + 1 steps
    unsigned mask;
    unsigned channels;
    unsigned parts;
    unsigned first = 0; //!< the first item's place in the ring, before the mask
    unsigned items = 0;
    const float* in = nullptr;
    float* out = nullptr;

    __host__ __device__ void operator()(size_t channel) const
    {
        const auto at = [&](unsigned step) -> remembered& {
            return memory[size_t{ (first + step) & mask } * channels + channel];
        };
        for (unsigned item = 0; item < items; ++item) {
            const size_t index = (size_t{ item } * channels + channel) * parts;
            at(item).input = { in[index], parts == 2 ? in[index + 1] : 0 };
            double2 sum{};
            for (unsigned tap = 0; tap < tap_count; ++tap) {
                const lagged_tap term = taps[tap];
                const remembered& past = at(item - term.lag);
                const double2 value = term.is_feedback ? past.output : past.input;
                sum.x += term.weight.x * value.x - term.weight.y * value.y;
                sum.y += term.weight.x * value.y + term.weight.y * value.x;
            }
            at(item).output = sum;
            out[index] = static_cast<float>(sum.x);
            if (parts == 2) {
                out[index + 1] = static_cast<float>(sum.y);
            }
        }
    }
};

// An echo or a comb has many taps, nearly all 0.
std::vector<lagged_tap> nonzero_taps(const iir_taps& taps)
{
    std::vector<lagged_tap> found;
    for (const bool is_feedback : { false, true }) {
        const auto& side = is_feedback ? taps.feedback : taps.feedforward;
        for (unsigned lag = is_feedback ? 1 : 0; lag < side.size(); ++lag) {
            if (side[lag] != 0.0) {
                found.push_back(
                    { { side[lag].real(), side[lag].imag() }, lag, is_feedback });
            }
        }
    }
    return found;
}

class sequential_iir final : public iir
{
public:
    sequential_iir(const iir_taps& taps, unsigned channels, unsigned parts)
        : sequential_iir(
              nonzero_taps(taps),
              1U << bits_for(std::max(taps.feedforward.size(), taps.feedback.size())),
              channels,
              parts)
    {
    }

    void run(const void* in, void* out, unsigned items, cudaStream_t stream) override
    {
        // A desktop's driver ends a kernel that runs for seconds.
        const unsigned most_items = divide_up(1U << 16, d_form.tap_count);
        for (unsigned done = 0; done < items; done += d_form.items) {
            const size_t offset = size_t{ done } * d_form.channels * d_form.parts;
            d_form.items = std::min(most_items, items - done);
            d_form.in = static_cast<const float*>(in) + offset;
            d_form.out = static_cast<float*>(out) + offset;
            for_each_index(d_form, d_form.channels, stream);
            d_form.first += d_form.items;
        }
    }

private:
    sequential_iir(const std::vector<lagged_tap>& taps,
                   unsigned steps,
                   unsigned channels,
                   unsigned parts)
        : d_taps(device_table(taps)),
          d_memory(device_table(std::vector<remembered>(size_t{ steps } * channels))),
          d_form{ d_taps.data(),   static_cast<unsigned>(taps.size()),
                  d_memory.data(), steps - 1,
                  channels,        parts }
    {
    }

    device_array<lagged_tap> d_taps;
    device_array<remembered> d_memory;
    direct_form d_form;
};

} // namespace

std::unique_ptr<iir> iir::make(const iir_taps& taps, unsigned channels, unsigned parts)
{
    if (real_order(taps) > parallel_iir::most_order) {
        return std::make_unique<sequential_iir>(taps, channels, parts);
    }
    const std::vector<state_space> filters = real_parts(taps);
    if (filters.size() == 2) {
        return std::make_unique<complex_iir>(filters, channels);
    }
    return parallel_iir::make(filters[0], channels * parts);
}

} // namespace gr::cuda::dsp
