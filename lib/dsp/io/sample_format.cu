// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/io/sample_format.h"

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"
#include "dsp/common/tally.cuh"

#include <cmath>
#include <cstring>

// These go byte by byte, so that one kernel serves every format and alignment. That is
// still several times as fast as the link.
namespace gr::cuda::dsp {
namespace {

template <class To, class From>
__host__ __device__ To same_bits(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof(To));
    return to;
}

//! Where each of a channel's numbers is, and what its codes mean.
struct number_layout {
    sample_format format;
    channel_frames frames;

    __host__ __device__ unsigned first_bit(size_t sample, unsigned part) const
    {
        const unsigned frame = frames.first + static_cast<unsigned>(sample);
        return ((frame * frames.channels + frames.channel) * format.numbers() + part) *
               format.bits;
    }

    __host__ __device__ int64_t half_range() const
    {
        return int64_t{ 1 } << (format.bits - 1);
    }

    //! The place of a code's \p byte, counted from its lowest, among \p count.
    __host__ __device__ unsigned place_of(unsigned byte, unsigned count) const
    {
        return format.is_big_endian ? count - 1 - byte : byte;
    }
};

struct unpack_sample : number_layout {
    const uint8_t* bytes;
    float2* out;

    __host__ __device__ void operator()(size_t sample) const
    {
        out[sample] = { value_of(code_at(first_bit(sample, 0))),
                        format.is_complex ? value_of(code_at(first_bit(sample, 1))) : 0 };
    }

    __host__ __device__ uint64_t code_at(unsigned bit) const
    {
        const unsigned count = (bit % 8 + format.bits + 7) / 8;
        uint64_t word = 0;
        for (unsigned byte = 0; byte < count; ++byte) {
            word |= uint64_t{ read_only(bytes + bit / 8 + place_of(byte, count)) }
                    << 8 * byte;
        }
        const unsigned bits_after = 8 * count - bit % 8 - format.bits;
        return word >> bits_after & ~uint64_t{ 0 } >> (64 - format.bits);
    }

    __host__ __device__ float value_of(uint64_t code) const
    {
        if (format.kind == number_kind::floating) {
            return format.bits == 32 ? same_bits<float>(static_cast<uint32_t>(code))
                                     : static_cast<float>(same_bits<double>(code));
        }
        const int64_t half = half_range();
        const auto raised = static_cast<int64_t>(
            format.kind == number_kind::signed_integer ? code ^ half : code);
        return format.kind == number_kind::unsigned_integer
                   ? static_cast<float>(2 * (raised - half) + 1) /
                         static_cast<float>(2 * half - 1)
                   : static_cast<float>(static_cast<int32_t>(raised - half)) /
                         static_cast<float>(half);
    }
};

struct pack_sample : number_layout {
    const float2* in;
    uint8_t* bytes;
    unsigned long long* clipped;

    __host__ __device__ void operator()(size_t sample) const
    {
        const float2 z = read_only(in + sample);
        bool clips = false;
        put(code_of(z.x, clips), first_bit(sample, 0) / 8);
        put(code_of(z.y, clips), first_bit(sample, 1) / 8);
        if (clips) {
            add_to_tally(*clipped, 1);
        }
    }

    __host__ __device__ void put(uint64_t code, unsigned first) const
    {
        const unsigned count = format.bits / 8;
        for (unsigned byte = 0; byte < count; ++byte) {
            bytes[first + place_of(byte, count)] = static_cast<uint8_t>(code >> 8 * byte);
        }
    }

    __host__ __device__ uint64_t code_of(float x, bool& clips) const
    {
        if (format.kind == number_kind::floating) {
            return format.bits == 32 ? same_bits<uint32_t>(x)
                                     : same_bits<uint64_t>(static_cast<double>(x));
        }
        const bool is_nan = !(fabsf(x) <= INFINITY);
        const float bounded = is_nan ? 0 : fminf(fmaxf(x, -2), 2);
        const int64_t half = half_range();
        const auto wanted =
            static_cast<int64_t>(format.kind == number_kind::unsigned_integer
                                     ? floorf(bounded * (static_cast<float>(half) - 0.5F))
                                     : rintf(bounded * static_cast<float>(half)));
        const int64_t held = larger(lesser(wanted, half - 1), -half);
        clips |= is_nan || held != wanted;
        return format.kind == number_kind::signed_integer ? held : held + half;
    }
};

} // namespace

void unpack_samples(const sample_format& format,
                    const uint8_t* bytes,
                    const channel_frames& frames,
                    float2* out,
                    cudaStream_t stream)
{
    for_each_index(unpack_sample{ { format, frames }, bytes, out }, frames.count, stream);
}

void pack_samples(const sample_format& format,
                  const float2* in,
                  const channel_frames& frames,
                  uint8_t* bytes,
                  unsigned long long* clipped,
                  cudaStream_t stream)
{
    for_each_index(
        pack_sample{ { format, frames }, in, bytes, clipped }, frames.count, stream);
}

} // namespace gr::cuda::dsp
