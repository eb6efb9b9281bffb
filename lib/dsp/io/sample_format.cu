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

//! Where each of a channel's numbers is, and what its codes mean. \p Bits is the
//! format's, as a constant for the compiler, or 0.
template <unsigned Bits>
struct number_layout {
    sample_format format;
    channel_frames frames;

    __host__ __device__ unsigned bits() const { return Bits != 0 ? Bits : format.bits; }

    __host__ __device__ unsigned first_bit(size_t sample, unsigned part) const
    {
        const unsigned frame = frames.first + static_cast<unsigned>(sample);
        return ((frame * frames.channels + frames.channel) * format.numbers() + part) *
               bits();
    }

    __host__ __device__ int64_t half_range() const
    {
        return int64_t{ 1 } << (bits() - 1);
    }

    //! The place of a code's \p byte, counted from its lowest, among \p count.
    __host__ __device__ unsigned place_of(unsigned byte, unsigned count) const
    {
        return format.is_big_endian ? count - 1 - byte : byte;
    }
};

template <unsigned Bits>
struct unpack_sample : number_layout<Bits> {
    using layout = number_layout<Bits>;
    using layout::bits;
    using layout::first_bit;
    using layout::format;
    using layout::half_range;
    using layout::place_of;

    const uint8_t* bytes;
    float2* out;

    __host__ __device__ void operator()(size_t sample) const
    {
        out[sample] = { value_of(code_at(first_bit(sample, 0))),
                        format.is_complex ? value_of(code_at(first_bit(sample, 1))) : 0 };
    }

    __host__ __device__ uint64_t code_at(unsigned bit) const
    {
        const unsigned bits_before = Bits != 0 ? 0 : bit % 8;
        const unsigned count = (bits_before + bits() + 7) / 8;
        uint64_t word = 0;
        for (unsigned byte = 0; byte < count; ++byte) {
            word |= uint64_t{ read_only(bytes + bit / 8 + place_of(byte, count)) }
                    << 8 * byte;
        }
        const unsigned bits_after = 8 * count - bits_before - bits();
        return word >> bits_after & ~uint64_t{ 0 } >> (64 - bits());
    }

    __host__ __device__ float value_of(uint64_t code) const
    {
        if (format.kind == number_kind::floating) {
            return bits() == 32 ? same_bits<float>(static_cast<uint32_t>(code))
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

template <unsigned Bits>
struct pack_sample : number_layout<Bits> {
    using layout = number_layout<Bits>;
    using layout::bits;
    using layout::first_bit;
    using layout::format;
    using layout::half_range;
    using layout::place_of;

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
        const unsigned count = bits() / 8;
        for (unsigned byte = 0; byte < count; ++byte) {
            bytes[first + place_of(byte, count)] = static_cast<uint8_t>(code >> 8 * byte);
        }
    }

    __host__ __device__ uint64_t code_of(float x, bool& clips) const
    {
        if (format.kind == number_kind::floating) {
            return bits() == 32 ? same_bits<uint32_t>(x)
                                : same_bits<uint64_t>(static_cast<double>(x));
        }
        const bool is_nan = !(fabsf(x) <= INFINITY);
        const float bounded = is_nan ? 0 : x < -2 ? -2 : x > 2 ? 2 : x;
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

template <template <unsigned> class Convert, class... Places>
void convert(const sample_format& format,
             const channel_frames& frames,
             cudaStream_t stream,
             Places... places)
{
    const auto with = [&](auto bits) {
        for_each_index(Convert<decltype(bits)::value>{ { format, frames }, places... },
                       frames.count,
                       stream);
    };
    switch (format.bits) {
    case 8:
        return with(std::integral_constant<unsigned, 8>{});
    case 16:
        return with(std::integral_constant<unsigned, 16>{});
    case 32:
        return with(std::integral_constant<unsigned, 32>{});
    default:
        return with(std::integral_constant<unsigned, 0>{});
    }
}

} // namespace

void unpack_samples(const sample_format& format,
                    const uint8_t* bytes,
                    const channel_frames& frames,
                    float2* out,
                    cudaStream_t stream)
{
    convert<unpack_sample>(format, frames, stream, bytes, out);
}

void pack_samples(const sample_format& format,
                  const float2* in,
                  const channel_frames& frames,
                  uint8_t* bytes,
                  unsigned long long* clipped,
                  cudaStream_t stream)
{
    convert<pack_sample>(format, frames, stream, in, bytes, clipped);
}

} // namespace gr::cuda::dsp
