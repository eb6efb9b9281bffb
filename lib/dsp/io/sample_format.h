// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

// Samples as files and packets hold them, and their conversion on the device.
namespace gr::cuda::dsp {

enum class number_kind : uint8_t {
    floating,
    signed_integer,   //!< full scale is 2^(bits-1)
    unsigned_integer, //!< 0 is -1, and the highest code is 1
    offset_integer,   //!< a signed one with 2^(bits-1) added, as WAV's bytes are
};

struct sample_format {
    number_kind kind;
    //! Of a number. Those that are not whole bytes are packed, big-endian, and under 16.
    unsigned bits;
    bool is_big_endian = false;
    bool is_complex = true; //!< so a sample is I and then Q

    __host__ __device__ unsigned numbers() const { return is_complex ? 2 : 1; }
    unsigned sample_bits() const { return numbers() * bits; }
    //! If a number is whole bytes.
    size_t sample_bytes() const { return sample_bits() / 8; }

    bool operator==(const sample_format& other) const
    {
        return kind == other.kind && bits == other.bits &&
               is_big_endian == other.is_big_endian && is_complex == other.is_complex;
    }
};

//! \p count samples of one channel, where a frame has a sample of each of \p channels.
struct channel_frames {
    unsigned first;
    unsigned count;
    unsigned channel;
    unsigned channels;
};

//! A real sample gets a Q of 0. The frames must lie within 2^28 bytes of \p bytes.
void unpack_samples(const sample_format& format,
                    const uint8_t* bytes,
                    const channel_frames& frames,
                    float2* out,
                    cudaStream_t stream);

/*!
 * The reverse, for a complex format of whole bytes. It rounds to the nearest code, and
 * adds the samples that had a part out of range to \p clipped. A NaN counts, and becomes
 * 0.
 */
void pack_samples(const sample_format& format,
                  const float2* in,
                  const channel_frames& frames,
                  uint8_t* bytes,
                  unsigned long long* clipped,
                  cudaStream_t stream);

} // namespace gr::cuda::dsp
