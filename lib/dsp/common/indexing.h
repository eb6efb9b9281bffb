// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

// Kernels count in 32 bits: a call makes fewer than 2^31 values.
namespace gr::cuda::dsp {

//! std::min and std::max are not for a device.
template <class Integer>
__host__ __device__ constexpr Integer lesser(Integer a, Integer b)
{
    return a < b ? a : b;
}

template <class Integer>
__host__ __device__ constexpr Integer larger(Integer a, Integer b)
{
    return a < b ? b : a;
}

template <class Integer>
__host__ __device__ constexpr Integer divide_up(Integer count, Integer step)
{
    return count / step + (count % step != 0 ? 1 : 0);
}

//! The least n for which 2^n is at least \p count.
__host__ __device__ constexpr unsigned bits_for(uint64_t count)
{
    unsigned bits = 0;
    while (uint64_t{ 1 } << bits < count) {
        ++bits;
    }
    return bits;
}

//! Divides by a number from 1 to 2^31 with a multiplication (Granlund and Montgomery).
class divider
{
public:
    struct result {
        unsigned quotient;
        unsigned remainder;
    };

    __host__ __device__ explicit divider(unsigned divisor)
        : d_divisor(divisor),
          d_shift(bits_for(divisor)),
          d_factor((((uint64_t{ 1 } << d_shift) - divisor) << 32) / divisor + 1)
    {
    }

    __host__ __device__ unsigned value() const { return d_divisor; }

    __host__ __device__ result divide(unsigned number) const
    {
        const auto quotient = static_cast<unsigned>(
            ((uint64_t{ number } * d_factor >> 32) + number) >> d_shift);
        return { quotient, number - quotient * d_divisor };
    }

private:
    unsigned d_divisor;
    unsigned d_shift;
    unsigned d_factor;
};

//! As many of \p items, of \p size bytes, as kernels can count. At least one.
__host__ __device__ constexpr int limit_to_32_bit_indices(int64_t items, size_t size)
{
    constexpr size_t most_bytes = 1 << 30;
    return static_cast<int>(
        lesser(items, static_cast<int64_t>(larger<size_t>(1, most_bytes / size))));
}

//! For a kernel that reads all of a block's inputs: its arguments may take 4 KiB.
constexpr unsigned most_kernel_inputs = 480;

//! A block's pointers, one for each port.
template <class Void>
struct port_list {
    Void* const* pointers;
    size_t count;
};

using input_list = port_list<const void>;
using output_list = port_list<void>;

//! The items that a filter may read. Those outside [0, count) are taken to be 0.
template <class T>
struct filter_input {
    const T* items;
    unsigned count;
    int start; //!< where the first output's window begins; may be negative

    //! Value \p channel of the \p item'th item from the start.
    __host__ __device__ T at(int item, unsigned channels, unsigned channel) const
    {
        const auto index = static_cast<unsigned>(start + item);
        return index < count ? items[index * channels + channel] : T{};
    }
};

} // namespace gr::cuda::dsp
