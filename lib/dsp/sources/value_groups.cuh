// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"

#include <cstring>

// For a source that makes its stream in numbered groups of values, one to a thread.
namespace gr::cuda::dsp {

template <class T, unsigned Size = 16 / sizeof(T)>
struct alignas(Size * sizeof(T)) value_group {
    static constexpr unsigned size = Size;
    T values[Size];

    //! In one instruction. The compiler would split a plain store, to share its parts
    //! with those of a partial group.
    __host__ __device__ void store_whole(T* aligned) const
    {
        std::conditional_t<sizeof(values) == sizeof(uint4), uint4, uint2> words;
        static_assert(sizeof(words) == sizeof(values));
        memcpy(&words, values, sizeof(words));
#ifdef __CUDA_ARCH__
        __stwb(reinterpret_cast<decltype(words)*>(aligned), words);
#else
        memcpy(aligned, &words, sizeof(words));
#endif
    }
};

template <class T, class Source>
struct write_group {
    using group = std::invoke_result_t<Source, uint64_t>;
    Source source;
    uint64_t first_group;
    unsigned skipped; //!< of its values
    T* out;
    size_t count;

    size_t groups() const { return divide_up<size_t>(skipped + count, group::size); }

    __host__ __device__ void operator()(size_t index) const
    {
        const group made = source(first_group + index);
        const size_t slot = group::size * index - skipped; // wraps before the start
        if (slot < count && slot + group::size <= count &&
            reinterpret_cast<uintptr_t>(out + slot) % sizeof(group) == 0) {
            made.store_whole(out + slot);
            return;
        }
        GR_CUDA_UNROLL
        for (size_t lane = 0; lane < group::size; ++lane) {
            if (slot + lane < count) {
                out[slot + lane] = made.values[lane];
            }
        }
    }
};

//! Queues values \p first to \p first + \p count, where source(n) gives value_group n.
template <class T, class Source>
void write_groups(
    const Source& source, uint64_t first, T* out, size_t count, cudaStream_t stream)
{
    constexpr unsigned size = write_group<T, Source>::group::size;
    const write_group<T, Source> body{
        source, first / size, static_cast<unsigned>(first % size), out, count
    };
    // With 16 bytes to a thread, starting the thread blocks would take longer than
    // writing.
    for_each_index<2>(body, body.groups(), stream);
}

} // namespace gr::cuda::dsp
