// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/statistics/reductions.h"

#include "dsp/common/reduce.cuh"
#include "dsp/statistics/group_sum.cuh"

namespace gr::cuda::dsp {
namespace {

template <class T>
struct peak_search {
    struct partial {
        T value;
        unsigned rank; //!< from 1, in the order of index and then input
    };
    const T* in[most_kernel_inputs];
    divider inputs;
    size_t vlen;
    peak_outputs<T> out;

    __host__ __device__ size_t locate(unsigned item) const { return item * vlen; }
    __host__ __device__ partial term(size_t first, unsigned number) const
    {
        const auto [index, input] = inputs.divide(number);
        const T value = in[input][first + index];
        return { value, value == value || number == 0 ? number + 1 : 0 };
    }
    __host__ __device__ partial merge(partial a, partial b) const
    {
        const bool beats = b.value > a.value || (b.value == a.value && b.rank < a.rank);
        return a.rank == 0 || (b.rank != 0 && beats) ? b : a;
    }
    __host__ __device__ void store(unsigned item, partial peak) const
    {
        const auto [index, input] = inputs.divide(peak.rank - 1);
        if (out.value != nullptr) {
            out.value[item] = peak.value;
        }
        if (out.index != nullptr) {
            out.index[item] = static_cast<int16_t>(index);
        }
        if (out.input != nullptr) {
            out.input[item] = static_cast<int16_t>(input);
        }
    }
};

} // namespace

template <class T>
void sum_groups(const T* in,
                T* out,
                unsigned items,
                unsigned group,
                unsigned vlen,
                const job_queue& queue)
{
    reduce(group_sum<T>{ in, out, group, divider(vlen), {}, {} },
           items * vlen,
           group,
           vlen,
           queue);
}

template <class T>
void find_peaks(input_list inputs,
                peak_outputs<T> out,
                unsigned items,
                unsigned vlen,
                cudaStream_t stream)
{
    static_assert(sizeof(peak_search<T>) <= 4000);
    peak_search<T> search{ {}, divider(inputs.count), vlen, out };
    for (size_t port = 0; port < inputs.count; ++port) {
        search.in[port] = static_cast<const T*>(inputs.pointers[port]);
    }
    reduce(search, items, vlen * inputs.count, 1, stream);
}

template decltype(sum_groups<int16_t>) sum_groups<int16_t>;
template decltype(sum_groups<int32_t>) sum_groups<int32_t>;
template decltype(sum_groups<float>) sum_groups<float>;
template decltype(sum_groups<float2>) sum_groups<float2>;
template decltype(find_peaks<int16_t>) find_peaks<int16_t>;
template decltype(find_peaks<int32_t>) find_peaks<int32_t>;
template decltype(find_peaks<float>) find_peaks<float>;

} // namespace gr::cuda::dsp
