// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/sources/random_integers.h"

#include "dsp/sources/random.cuh"
#include "dsp/sources/value_groups.cuh"

#include <cstring>
#include <limits>

namespace gr::cuda::dsp {
namespace {

//! Works on 32-bit words, each of which holds several values if \p T is narrow.
template <class T>
struct sixteen_random_bytes {
    static constexpr unsigned bits = 8 * sizeof(T);
    static constexpr uint32_t most = std::numeric_limits<T>::max();
    static constexpr uint32_t low_bits = UINT32_MAX / most;
    static constexpr uint32_t high_bits = low_bits << (bits - 1);

    uint64_t seed;
    uint32_t choices;
    uint32_t offsets; //!< the least value, in each place of a word
    uint32_t masks;   //!< likewise choices - 1, or 0 unless a mask gives the choices

    explicit sixteen_random_bytes(const random_integers& source)
        : seed(source.seed),
          choices(source.choices),
          offsets(low_bits * (source.least & most))
    {
        const bool wraps_evenly = (choices & most) == 0;
        const bool is_power_of_two = (choices & (choices - 1)) == 0;
        masks = wraps_evenly || is_power_of_two ? low_bits * ((choices - 1) & most) : 0;
    }

    //! The first digits, in the base `choices`, of a 64-bit fraction.
    __host__ __device__ uint32_t digits_of(uint32_t high, uint32_t low) const
    {
        uint32_t word = 0;
        GR_CUDA_UNROLL
        for (unsigned shift = 0; shift < 32; shift += bits) {
            const uint64_t lower = uint64_t{ low } * choices;
            const uint64_t upper = uint64_t{ high } * choices + (lower >> 32);
            word |= (static_cast<uint32_t>(upper >> 32) & most) << shift;
            high = static_cast<uint32_t>(upper);
            low = static_cast<uint32_t>(lower);
        }
        return word;
    }

    __host__ __device__ value_group<T> operator()(uint64_t counter) const
    {
        const uint4 a = random_bits(seed, counter);
        uint32_t words[4]{ a.x & masks, a.y & masks, a.z & masks, a.w & masks };
        if (masks == 0) {
            const uint4 b = random_bits(seed, counter, 1);
            words[0] = digits_of(a.x, b.x);
            words[1] = digits_of(a.y, b.y);
            words[2] = digits_of(a.z, b.z);
            words[3] = digits_of(a.w, b.w);
        }
        GR_CUDA_UNROLL
        for (uint32_t& word : words) { // adds, with no carry from one value to the next
            word = ((word & ~high_bits) + (offsets & ~high_bits)) ^
                   ((word ^ offsets) & high_bits);
        }
        value_group<T> group;
        memcpy(&group, words, sizeof(group));
        return group;
    }
};

} // namespace

template <class T>
void random_integers::generate(uint64_t first,
                               T* out,
                               size_t count,
                               cudaStream_t stream) const
{
    write_groups(sixteen_random_bytes<T>(*this), first, out, count, stream);
}

template void random_integers::generate(uint64_t, uint8_t*, size_t, cudaStream_t) const;
template void random_integers::generate(uint64_t, uint16_t*, size_t, cudaStream_t) const;
template void random_integers::generate(uint64_t, uint32_t*, size_t, cudaStream_t) const;

} // namespace gr::cuda::dsp
