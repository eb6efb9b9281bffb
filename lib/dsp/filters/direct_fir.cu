// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/common/launch.cuh"
#include "dsp/filters/fir_forms.h"
#include "dsp/filters/fir_input.h"
#include "dsp/filters/sliding_window.cuh"
#include "runtime/device_table.h"

#include <algorithm>

// The input is dealt into D branches, x[j * D + branch]. Each phase of the output is then
// a sum of plain FIR filters, one on each branch, and a thread makes direct_run periods.
namespace gr::cuda::dsp {
namespace {

constexpr unsigned warp_periods = warp_threads * direct_run;
constexpr unsigned most_threads = 512;
constexpr size_t most_shared_bytes = 48 << 10;

template <class Tap>
struct alignas(16) tap_chunk {
    Tap taps[direct_run];
};

template <class Tap>
struct branch_taps {
    const tap_chunk<Tap>* chunks; //!< by phase, branch and position
    unsigned per_branch;
    fir_shape shape;

    template <class Sample, class LoadSample>
    __host__ __device__ __forceinline__ void apply(Sample (&sums)[direct_run],
                                                   unsigned phase,
                                                   unsigned branch,
                                                   const LoadSample& sample) const
    {
        const tap_chunk<Tap>* next =
            chunks + (phase * shape.decimation + branch) * (per_branch / direct_run);
        slide_window<Tap>(sums, per_branch, sample, [&](int, Tap(&taps)[direct_run]) {
            union {
                tap_chunk<Tap> chunk;
                float4 words[sizeof(chunk) / sizeof(float4)];
            } loaded;
            GR_CUDA_UNROLL
            for (unsigned word = 0; word < sizeof(loaded) / sizeof(float4); ++word) {
                loaded.words[word] =
                    read_only(reinterpret_cast<const float4*>(next) + word);
            }
            ++next;
            GR_CUDA_UNROLL
            for (unsigned index = 0; index < direct_run; ++index) {
                taps[index] = loaded.chunk.taps[index];
            }
        });
    }
};

//! What a thread block takes on. Each warp has one stretch, one phase and one slice.
struct tiling {
    unsigned stretches; //!< of warp_periods
    divider phases;
    divider branches; //!< in shared memory at once
    unsigned slices;  //!< of those branches
    unsigned row;     //!< the samples of a branch
    unsigned pitch;
    divider columns{ 1 }; //!< that the threads load side by side

    __host__ __device__ unsigned periods() const { return stretches * warp_periods; }
    __host__ __device__ unsigned sum_pitch() const { return periods() + 3; }
    unsigned threads() const
    {
        return stretches * phases.value() * slices * warp_threads;
    }
    size_t cells() const
    {
        return std::max(branches.value() * pitch, phases.value() * slices * sum_pitch());
    }
};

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

template <class Sample>
__device__ __forceinline__ void load_branches(Sample* cells,
                                              const fir_call<Sample>& call,
                                              const tiling& tile,
                                              int first_item,
                                              unsigned decimation)
{
    constexpr int loads_in_flight = 10;
    const auto [column, branch] = tile.branches.divide(threadIdx.x);
    const int columns = tile.columns.value();
    item_comb comb{ static_cast<int>(first_item + column * decimation + branch),
                    static_cast<int>(columns * decimation) };
    cells += branch * tile.pitch + column;
    int left = static_cast<int>(column) < columns
                   ? tile.columns.divide(tile.row - column + columns - 1).quotient
                   : 0;
    for (; left > 0; left -= loads_in_flight) {
        comb.count = min(left, loads_in_flight);
        Sample values[loads_in_flight]{};
        read_items(values, call, comb);
#pragma unroll
        for (int index = 0; index < loads_in_flight; ++index) {
            if (index < left) {
                cells[index * columns] = values[index];
            }
        }
        comb.first += loads_in_flight * comb.step;
        cells += loads_in_flight * columns;
    }
}

template <class Sample, class Tap>
__global__ void __launch_bounds__(most_threads)
    direct_fir_kernel(fir_call<Sample> call, branch_taps<Tap> taps, tiling tile)
{
    extern __shared__ float2 direct_cells[];
    Sample* cells = reinterpret_cast<Sample*>(direct_cells);
    const unsigned interpolation = taps.shape.interpolation;
    const unsigned decimation = taps.shape.decimation;
    const unsigned first_period = blockIdx.x * tile.periods();
    const unsigned first_phase = blockIdx.y * tile.phases.value();
    const auto [rest, own_phase] = tile.phases.divide(threadIdx.x / warp_threads);
    const unsigned slice = rest / tile.stretches;
    const unsigned own_period =
        (rest % tile.stretches * warp_threads + threadIdx.x % warp_threads) * direct_run;

    Sample sums[direct_run]{};
    for (unsigned first = 0; first < decimation; first += tile.branches.value()) {
        load_branches(cells, call, tile, first_period * decimation + first, decimation);
        __syncthreads();
        const unsigned branches = first_phase + own_phase < interpolation
                                      ? min(tile.branches.value(), decimation - first)
                                      : 0;
        for (unsigned branch = slice; branch < branches; branch += tile.slices) {
            const Sample* row = cells + branch * tile.pitch + own_period;
            taps.apply(sums, first_phase + own_phase, first + branch, [&](int index) {
                return row[index];
            });
        }
        __syncthreads();
    }

    // Through shared memory again, to add the slices and to write whole cache lines.
    const unsigned slice_cells = tile.phases.value() * tile.sum_pitch();
    Sample* own = cells + slice * slice_cells + own_phase * tile.sum_pitch() + own_period;
#pragma unroll
    for (unsigned index = 0; index < direct_run; ++index) {
        own[index] = sums[index];
    }
    __syncthreads();
    for (unsigned index = threadIdx.x; index < tile.periods() * tile.phases.value();
         index += blockDim.x) {
        const auto [period, phase] = tile.phases.divide(index);
        const unsigned output = (first_period + period) * interpolation + first_phase +
                                phase - call.first_phase;
        const Sample* part = cells + phase * tile.sum_pitch() + period;
        Sample sum = *part;
#pragma unroll 1
        for (unsigned other = 1; other < tile.slices; ++other) {
            sum = plus(sum, *(part += slice_cells));
        }
        if (output < call.outputs && first_phase + phase < interpolation) {
            call.store(output, sum);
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
        Sample sums[direct_run]{};
        for (unsigned branch = 0; branch < decimation; ++branch) {
            const int first = run * direct_run * decimation + branch;
            taps.apply(sums, phase, branch, [&, channel = channel](int index) {
                return as_sample<Sample>(input_of<Stored>(call.in).at(
                    first + index * decimation, channels.value(), channel));
            });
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

    void run(const fir_call<Sample>& given, cudaStream_t stream) const override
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
                    stream);
            });
            return;
        }
        const dim3 grid(divide_up(periods, d_tile.periods()),
                        divide_up(shape.interpolation, d_tile.phases.value()));
        direct_fir_kernel<<<grid,
                            d_tile.threads(),
                            d_tile.cells() * sizeof(Sample),
                            stream>>>(call, d_taps, d_tile);
        active_backend().check_launches();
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
