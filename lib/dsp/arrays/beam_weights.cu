// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/arrays/beam_weights.h"

#include "dsp/common/numbers.h"
#include "dsp/common/tiles.cuh"

namespace gr::cuda::dsp {
namespace {

constexpr size_t most_weight_bytes = 32 << 10;

//! A tile has some channels' weights in shared memory, and applies them to many vectors.
//! A thread sums all \p Beams of two vectors, so it uses each weight twice.
template <class T, unsigned Beams>
struct beam_tile {
    static constexpr unsigned resident_tiles = 2;
    static constexpr unsigned tile_values = 2048; // of each port
    static constexpr unsigned per_load = 16 / sizeof(T);

    struct alignas(16) some_weights {
        T of_beam[per_load];
    };

    const T* in[most_kernel_inputs];
    T* out[Beams];
    const T* weights;
    unsigned inputs;
    unsigned beams;
    unsigned channels;
    unsigned vectors;
    divider tile_channels;
    divider channel_groups;
    unsigned tile_vectors; //!< a multiple of 4

    __host__ __device__ void operator()(unsigned tile, void* memory) const
    {
        auto* staged = static_cast<some_weights*>(memory);
        const auto group = channel_groups.divide(tile);
        const unsigned width = tile_channels.value();
        const unsigned first_channel = group.remainder * width;
        tile_copy<8>(
            inputs * (Beams / per_load) * width,
            [&](unsigned index) {
                const auto [row, column] = tile_channels.divide(index);
                const unsigned input = row / (Beams / per_load);
                const unsigned channel = first_channel + column;
                some_weights some;
                GR_CUDA_UNROLL
                for (unsigned turn = 0; turn < per_load; ++turn) {
                    const unsigned beam = row % (Beams / per_load) * per_load + turn;
                    some.of_beam[turn] =
                        beam < beams && channel < channels
                            ? read_only(weights + (beam * inputs + input) * channels +
                                        channel)
                            : T{};
                }
                return some;
            },
            [&](unsigned index, const some_weights& some) { staged[index] = some; });
        tile_barrier();

        // Neighbouring threads have the same channel: that halves the cost of a weight.
        const unsigned first = group.quotient * tile_vectors;
        const unsigned end = lesser(first + tile_vectors, vectors);
        const unsigned half = divide_up(end - first, 4U) * 2;
        tile_loop(half * width, [&](unsigned index) {
            const auto [couple, column] = tile_channels.divide(index / 2);
            const unsigned vector = first + 2 * couple + index % 2;
            if (first_channel + column < channels && vector < end) {
                const unsigned at = vector * channels + first_channel + column;
                sum_two(
                    staged + column, at, vector + half < end ? at + half * channels : at);
            }
        });
    }

    //! The values \p early and \p late of each beam, which may be the same one.
    __host__ __device__ __forceinline__ void
    sum_two(const some_weights* staged, unsigned early, unsigned late) const
    {
        constexpr unsigned in_flight = 8;
        T sums[Beams][2]{};
        for (unsigned first = 0; first < inputs; first += in_flight) {
            T values[in_flight][2];
            GR_CUDA_UNROLL
            for (unsigned turn = 0; turn < in_flight; ++turn) {
                const T* samples = in[lesser(first + turn, inputs - 1)];
                values[turn][0] = read_only(samples + early);
                values[turn][1] = read_only(samples + late);
            }
            GR_CUDA_UNROLL
            for (unsigned turn = 0; turn < in_flight; ++turn) {
                if (first + turn < inputs) {
                    add_input(sums, values[turn], staged);
                    staged += Beams / per_load * tile_channels.value();
                }
            }
        }
        GR_CUDA_UNROLL
        for (unsigned beam = 0; beam < Beams; ++beam) {
            if (beam < beams) {
                out[beam][early] = sums[beam][0];
                out[beam][late] = sums[beam][1];
            }
        }
    }

    __host__ __device__ __forceinline__ void
    add_input(T (&sums)[Beams][2], const T (&values)[2], const some_weights* staged) const
    {
        GR_CUDA_UNROLL
        for (unsigned load = 0; load < Beams / per_load; ++load) {
            const some_weights some = staged[load * tile_channels.value()];
            GR_CUDA_UNROLL
            for (unsigned turn = 0; turn < 2 * per_load; ++turn) {
                T& sum = sums[load * per_load + turn / 2][turn % 2];
                sum = add_product(sum, values[turn % 2], some.of_beam[turn / 2]);
            }
        }
    }
};

template <unsigned Beams, class T>
void form_beams(const T* weights,
                unsigned channels,
                input_list inputs,
                output_list beams,
                unsigned vectors,
                cudaStream_t stream)
{
    using tile = beam_tile<T, Beams>;
    const size_t channel_bytes = inputs.count * Beams * sizeof(T);
    unsigned width = 128 / sizeof(T); // a line of the cache
    while (width * channel_bytes > most_weight_bytes) {
        width /= 2;
    }
    width = std::min(width, channels);
    const unsigned groups = divide_up(channels, width);
    tile job{ {},
              {},
              weights,
              static_cast<unsigned>(inputs.count),
              0,
              channels,
              vectors,
              divider(width),
              divider(groups),
              tile::tile_values / width / 4 * 4 };
    for (size_t input = 0; input < inputs.count; ++input) {
        job.in[input] = static_cast<const T*>(inputs.pointers[input]);
    }
    for (size_t first = 0; first < beams.count; first += Beams) {
        job.beams = std::min<size_t>(Beams, beams.count - first);
        job.weights = weights + first * inputs.count * channels;
        for (unsigned beam = 0; beam < job.beams; ++beam) {
            job.out[beam] = static_cast<T*>(beams.pointers[first + beam]);
        }
        for_each_tile(job,
                      divide_up(vectors, job.tile_vectors) * groups,
                      width * channel_bytes,
                      stream);
    }
}

} // namespace

template <class T>
void beam_weights<T>::apply(input_list inputs,
                            output_list beams,
                            unsigned vectors,
                            cudaStream_t stream) const
{
    // With more inputs, a tile of 16 beams would have too few channels to fill a sector.
    const size_t most_inputs =
        most_weight_bytes / 16 / std::min<size_t>(32, d_channels * sizeof(T));
    if (beams.count > 4 && inputs.count <= most_inputs) {
        form_beams<16>(d_weights, d_channels, inputs, beams, vectors, stream);
    } else {
        form_beams<4>(d_weights, d_channels, inputs, beams, vectors, stream);
    }
}

template class beam_weights<float>;
template class beam_weights<float2>;

} // namespace gr::cuda::dsp
