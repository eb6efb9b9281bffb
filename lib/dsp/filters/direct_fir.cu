// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/common/launch.cuh"
#include "dsp/common/launch_job.cuh"
#include "dsp/filters/direct_fir_job.cuh"
#include "dsp/filters/fir_forms.h"
#include "runtime/device_table.h"

#include <algorithm>

namespace gr::cuda::dsp {
namespace {

constexpr size_t most_shared_bytes = 48 << 10;

//! The most of \p count things, up to \p most, that cuts them into nearly equal parts.
unsigned even_share(unsigned count, unsigned most)
{
    return divide_up(count, divide_up(count, most));
}

tiling tiling_for(const fir_shape& shape, unsigned per_branch, size_t sample_size)
{
    constexpr unsigned least_warps = 2;
    constexpr unsigned filters_per_warp = 2;
    const unsigned banks = 128 / sample_size;
    const unsigned phases = even_share(shape.interpolation, 8);
    for (unsigned most_branches = 16;; --most_branches) {
        const unsigned branches = even_share(shape.decimation, most_branches);
        const unsigned slices = divide_up(branches, filters_per_warp * phases);
        const unsigned stretches = divide_up(least_warps, phases * slices);
        const unsigned row = stretches * warp_periods + per_branch - 1;
        // Neighbouring samples go to different rows, and should meet different banks.
        const unsigned skew = divide_up(banks, branches) % banks;
        const unsigned pitch = divide_up(row - skew, banks) * banks + skew;
        tiling tile{ stretches, divider(phases), divider(branches), slices, row, pitch };
        tile.columns = divider(tile.threads() / branches);
        if (tile.cells() * sample_size <= most_shared_bytes) {
            return tile;
        }
    }
}

// With many channels a warp reads whole items, and needs no shared memory.
template <class Sample, class Tap, class Stored>
struct filter_channel {
    fir_call<Sample> call;
    branch_taps<Tap> taps;
    divider channels;
    divider phases;

    __host__ __device__ void operator()(unsigned thread) const
    {
        const auto [rest, channel] = channels.divide(thread);
        const auto [run, phase] = phases.divide(rest);
        const unsigned decimation = taps.shape.decimation;
        const filter_input<Stored> in = input_of<Stored>(call.in);
        Sample sums[direct_run]{};
        for (unsigned branch = 0; branch < decimation; ++branch) {
            const int first = run * direct_run * decimation + branch;
            const int64_t oldest = int64_t{ in.start } + first;
            if (oldest >= 0 &&
                oldest + int64_t{ taps.per_branch + direct_run - 2 } * decimation <
                    in.count) {
                const Stored* values = in.items + (oldest * channels.value() + channel);
                const auto step = static_cast<int>(decimation * channels.value());
                taps.apply(sums, phase, branch, [&](int index) {
                    return as_sample<Sample>(read_only(values + index * step));
                });
            } else { // checking each index costs half as much as the products do
                taps.apply(sums, phase, branch, [&, channel = channel](int index) {
                    return as_sample<Sample>(
                        in.at(first + index * decimation, channels.value(), channel));
                });
            }
        }
        GR_CUDA_UNROLL
        for (unsigned index = 0; index < direct_run; ++index) {
            const unsigned output =
                (run * direct_run + index) * phases.value() + phase - call.first_phase;
            if (output < call.outputs) {
                call.store(output * channels.value() + channel, sums[index]);
            }
        }
    }
};

template <class Tap>
std::vector<tap_chunk<Tap>> chunks_of(const tap_rows<Tap>& rows)
{
    const fir_shape& shape = rows.shape;
    const size_t chunks_per_branch = direct_taps_per_branch(rows) / direct_run;
    std::vector<tap_chunk<Tap>> chunks(chunks_per_branch * shape.interpolation *
                                       shape.decimation);
    for (size_t index = 0; index < rows.taps.size(); ++index) {
        const size_t phase = index / rows.length;
        const size_t item = shape.start_of(phase) + index % rows.length;
        const size_t filter = phase * shape.decimation + item % shape.decimation;
        const size_t position = item / shape.decimation;
        chunks[filter * chunks_per_branch + position / direct_run]
            .taps[position % direct_run] = rows.taps[index];
    }
    return chunks;
}

template <class Sample, class Tap>
class direct_fir final : public fir<Sample>
{
public:
    explicit direct_fir(const tap_rows<Tap>& rows)
        : d_chunks(device_table(chunks_of(rows))),
          d_taps{ d_chunks.data(), direct_taps_per_branch(rows), rows.shape },
          d_tile(tiling_for(rows.shape, d_taps.per_branch, sizeof(Sample)))
    {
    }

    bool is_one_job() const override { return d_taps.shape.channels == 1; }

    void run(const fir_call<Sample>& given, const job_queue& queue) const override
    {
        const fir_shape& shape = d_taps.shape;
        const fir_call<Sample> call = from_period_start(given, shape);
        const unsigned periods =
            divide_up(call.first_phase + call.outputs, shape.interpolation);
        if (shape.channels > 1) {
            with_stored_type(call.input, [&](auto stored) {
                for_each_index(
                    filter_channel<Sample, Tap, decltype(stored)>{
                        call,
                        d_taps,
                        divider(shape.channels),
                        divider(shape.interpolation) },
                    size_t{ divide_up(periods, direct_run) } * shape.interpolation *
                        shape.channels,
                    queue.stream);
            });
            return;
        }
        const dim3 grid(divide_up(periods, d_tile.periods()),
                        divide_up(shape.interpolation, d_tile.phases.value()));
        launch_job(direct_fir_job<Sample, Tap>{ call, d_taps, d_tile },
                   { grid, d_tile.threads(), d_tile.cells() * sizeof(Sample) },
                   queue);
    }

private:
    //! With real taps only a translating filter converts, and it has one channel.
    template <class Act>
    static void with_stored_type([[maybe_unused]] stored_as input, const Act& act)
    {
        if constexpr (std::is_class_v<Tap>) {
            if (input != stored_as::samples) {
                return input == stored_as::floats ? act(float{}) : act(int16_t{});
            }
        }
        act(Sample{});
    }

    device_array<tap_chunk<Tap>> d_chunks;
    branch_taps<Tap> d_taps;
    tiling d_tile;
};

} // namespace

template <class Sample, class Tap>
std::unique_ptr<fir<Sample>> make_direct_fir(const tap_rows<Tap>& rows)
{
    return std::make_unique<direct_fir<Sample, Tap>>(rows);
}

template std::unique_ptr<fir<float>> make_direct_fir(const tap_rows<float>&);
template std::unique_ptr<fir<float2>> make_direct_fir(const tap_rows<float>&);
template std::unique_ptr<fir<float2>> make_direct_fir(const tap_rows<float2>&);

} // namespace gr::cuda::dsp
