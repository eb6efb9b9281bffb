// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/fractional.h"

#include "dsp/common/numbers.h"
#include "dsp/common/tiles.cuh"
#include "runtime/device_table.h"

namespace gr::cuda::dsp {
namespace {

__host__ __device__ unsigned whole_part(uint64_t place)
{
    return static_cast<unsigned>(place >> place_fraction_bits);
}

__host__ __device__ float fraction_of(uint64_t place)
{
    return static_cast<float>(static_cast<uint32_t>(place)) * 0x1p-32F;
}

template <class Sample, class Tap>
struct blending {
    fractional_call<Sample> call;
    const Tap* taps;
    const Tap* slopes;
    divider filters;
    unsigned length;
};

// For many channels, and for filters and steps too long for a tile.
template <class Sample, class Tap>
struct blend_value : blending<Sample, Tap> {
    divider channels;

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [output, channel] = channels.divide(index);
        const uint64_t place = this->call.places.at(output);
        const auto [item, filter] = this->filters.divide(whole_part(place));
        const float fraction = fraction_of(place);
        Sample sum{};
        for (unsigned step = 0; step < this->length; ++step) {
            const unsigned tap =
                filter + (this->length - 1 - step) * this->filters.value();
            sum = add_product(sum,
                              this->call.in.at(item + step, channels.value(), channel),
                              add_product(read_only(this->taps + tap),
                                          read_only(this->slopes + tap),
                                          fraction));
        }
        this->call.out[index] = sum;
    }
};

/*
 * Shared memory's bandwidth bounds this filter, so a thread makes a run of outputs from
 * one load of each sample. Their windows begin up to `spread` items apart, which zeros
 * on both sides of the taps make up for.
 */
template <class Sample, class Tap>
struct blend_tile : blending<Sample, Tap> {
    static constexpr unsigned resident_tiles = 4;
    static constexpr unsigned run = 4;
    static constexpr unsigned outputs = run * block_threads;
    unsigned spread;
    unsigned items; //!< that a tile reads

    //! Spreads a stride that is a power of two over the banks.
    __host__ __device__ static unsigned skewed(unsigned index)
    {
        return index + index / static_cast<unsigned>(128 / sizeof(Sample));
    }

    __host__ __device__ size_t table_size() const
    {
        return size_t{ this->length + 2 * spread } * this->filters.value();
    }

    size_t bytes() const
    {
        return (size_t{ skewed(items) } + skewed(outputs)) * sizeof(Sample) +
               2 * table_size() * sizeof(Tap);
    }

    __host__ __device__ __forceinline__ void operator()(unsigned tile, void* memory) const
    {
        const fractional_call<Sample>& call = this->call;
        auto* const samples = static_cast<Sample*>(memory);
        Sample* const sums = samples + skewed(items);
        Tap* const table = reinterpret_cast<Tap*>(sums + skewed(outputs));
        const unsigned first = tile * outputs;
        const unsigned count =
            call.outputs - first < outputs ? call.outputs - first : outputs;
        const unsigned first_item = item_of(first);

        tile_copy<6>(
            items,
            [&](unsigned item) { return call.in.at(first_item + item, 1, 0); },
            [&](unsigned item, Sample value) { samples[skewed(item)] = value; });
        load_table(this->taps, table);
        load_table(this->slopes, table + table_size());
        tile_barrier();
        tile_loop(divide_up(count, run), [&](unsigned thread) {
            filter(first + thread * run,
                   first_item,
                   samples,
                   table,
                   [&](unsigned index, Sample sum) {
                       sums[skewed(thread * run + index)] = sum;
                   });
        });
        tile_barrier();
        tile_loop(count,
                  [&](unsigned index) { call.out[first + index] = sums[skewed(index)]; });
    }

    __host__ __device__ unsigned item_of(unsigned output) const
    {
        return this->filters.divide(whole_part(this->call.places.at(output))).quotient;
    }

    __host__ __device__ __forceinline__ void load_table(const Tap* from, Tap* to) const
    {
        const unsigned filters = this->filters.value();
        tile_copy<5>(
            table_size(),
            [&](unsigned index) {
                const unsigned tap = index - spread * filters;
                return tap < this->length * filters ? read_only(from + tap) : Tap{};
            },
            [&](unsigned index, Tap value) { to[index] = value; });
    }

    //! Calls keep(i, value) for the run of outputs from \p output on.
    template <class Keep>
    __host__ __device__ __forceinline__ void filter(unsigned output,
                                                    unsigned first_item,
                                                    const Sample* samples,
                                                    const Tap* table,
                                                    const Keep& keep) const
    {
        const unsigned filters = this->filters.value();
        const unsigned item = item_of(output);
        const unsigned window = this->length + spread;
        const Tap* taps[run]; // those that meet the sample, which is the newest at first
        const Tap* slopes[run];
        float fractions[run];
        GR_CUDA_UNROLL
        for (unsigned index = 0; index < run; ++index) {
            const uint64_t place = this->call.places.at(output + index);
            taps[index] = table + (whole_part(place) - item * filters);
            slopes[index] = taps[index] + table_size();
            fractions[index] = fraction_of(place);
        }
        Sample sums[run]{};
        for (unsigned age = 0; age < window; ++age) {
            const Sample sample = samples[skewed(item - first_item + window - 1 - age)];
            GR_CUDA_UNROLL
            for (unsigned index = 0; index < run; ++index) {
                const Tap tap =
                    add_product(*taps[index], *slopes[index], fractions[index]);
                sums[index] = add_product(sums[index], sample, tap);
                taps[index] += filters;
                slopes[index] += filters;
            }
        }
        GR_CUDA_UNROLL
        for (unsigned index = 0; index < run; ++index) {
            keep(index, sums[index]);
        }
    }
};

template <class Sample>
struct interpolate_value {
    fractional_call<Sample> call;
    const float4* rows;
    divider channels;

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [output, channel] = channels.divide(index);
        const uint64_t place = call.places.listed != nullptr
                                   ? read_only(call.places.listed + output)
                                   : call.places.at(output);
        const auto row =
            static_cast<unsigned>(rintf(fraction_of(place) * mmse_bank::steps));
        const float4 older = read_only(rows + 2 * row);
        const float4 newer = read_only(rows + 2 * row + 1);
        const float taps[mmse_bank::length]{ older.x, older.y, older.z, older.w,
                                             newer.x, newer.y, newer.z, newer.w };
        const Sample* window =
            call.in.items +
            ((call.in.start + whole_part(place)) * channels.value() + channel);
        Sample sum{};
        GR_CUDA_UNROLL
        for (unsigned tap = 0; tap < mmse_bank::length; ++tap) {
            sum = add_product(sum, read_only(window + tap * channels.value()), taps[tap]);
        }
        call.out[index] = sum;
    }
};

//! The last tap has no slope, as in the stock block.
template <class Tap>
std::vector<Tap> with_slopes(std::vector<Tap> taps, size_t padded)
{
    const size_t count = taps.size();
    taps.resize(2 * padded);
    for (size_t index = 0; index + 1 < count; ++index) {
        taps[padded + index] = minus(taps[index + 1], taps[index]);
    }
    return taps;
}

} // namespace

template <class Sample, class Tap>
blending_bank<Sample, Tap>::blending_bank(unsigned filters, const std::vector<Tap>& taps)
    : d_filters(filters),
      d_length(divide_up<size_t>(taps.size(), filters)),
      d_taps(device_table(with_slopes(taps, size_t{ d_length } * filters)))
{
}

template <class Sample, class Tap>
void blending_bank<Sample, Tap>::run(const fractional_call<Sample>& call,
                                     cudaStream_t stream) const
{
    using tile = blend_tile<Sample, Tap>;
    constexpr unsigned most_tile_step = 16; // in items. No longer one could fit.
    const blending<Sample, Tap> job{ call,
                                     d_taps.data(),
                                     d_taps.data() + d_length * d_filters,
                                     divider(d_filters),
                                     d_length };
    const uint64_t one_item = d_filters * one_filter;
    if (call.channels == 1 && call.places.step < most_tile_step * one_item) {
        const auto items_in = [&](unsigned steps) {
            return static_cast<unsigned>(divide_up(steps * call.places.step, one_item));
        };
        const unsigned spread = items_in(tile::run - 1);
        const tile body{ job,
                         spread,
                         items_in(tile::outputs - tile::run) + d_length + spread };
        if (body.bytes() <= usual_tile_bytes) {
            for_each_tile(
                body, divide_up(call.outputs, tile::outputs), body.bytes(), stream);
            return;
        }
    }
    for_each_index(blend_value<Sample, Tap>{ job, divider(call.channels) },
                   call.outputs * call.channels,
                   stream);
}

mmse_bank::mmse_bank(const std::vector<float>& rows) : d_rows(device_table(rows)) {}

template <class Sample>
void mmse_bank::run(const fractional_call<Sample>& call, cudaStream_t stream) const
{
    for_each_index<4>(
        interpolate_value<Sample>{ call,
                                   reinterpret_cast<const float4*>(d_rows.data()),
                                   divider(call.channels) },
        call.outputs * call.channels,
        stream);
}

template class blending_bank<float, float>;
template class blending_bank<float2, float>;
template class blending_bank<float2, float2>;
template void mmse_bank::run(const fractional_call<float>&, cudaStream_t) const;
template void mmse_bank::run(const fractional_call<float2>&, cudaStream_t) const;

} // namespace gr::cuda::dsp
