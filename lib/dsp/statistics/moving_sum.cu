// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/statistics/moving_sum.h"

#include "dsp/common/chunks.cuh"
#include "dsp/common/compensated.h"

/*
 * A thread makes the sums of several neighbouring windows. Each is a tail of the thread's
 * first few items, a middle that all share, and a head of the last few. The middle is
 * mostly a moving sum itself: of the totals of the threads after this one. It holds most
 * of a long window, so it is summed as a wide<T>.
 */
namespace gr::cuda::dsp {
namespace {

//! How windows of \p length, more than Run, split for a thread that makes Run of them.
template <unsigned Run>
struct middle_of {
    unsigned runs;  //!< whole ones, after the thread's own
    unsigned items; //!< after those

    __host__ __device__ explicit middle_of(unsigned length)
        : runs((length - Run - 1) / Run), items((length - Run - 1) % Run)
    {
    }
};

//! Turns \p values into their tails: the sum of each and all after it.
template <class T, unsigned Run>
__host__ __device__ void sum_tails(T (&values)[Run])
{
    GR_CUDA_UNROLL
    for (unsigned index = Run - 1; index > 0; --index) {
        values[index - 1] = plus(values[index - 1], values[index]);
    }
}

//! Turns \p tails into outputs. item(n) counts from the end of the middle's whole runs.
template <class T, unsigned Run, class Item>
__host__ __device__ void
finish_windows(T (&tails)[Run], T whole_runs, const moving_sum<T>& sum, const Item& item)
{
    const unsigned leftover = middle_of<Run>(sum.length).items;
    T head{};
    for (unsigned index = 0; index < leftover; ++index) {
        head = plus(head, item(index));
    }
    GR_CUDA_UNROLL
    for (unsigned index = 0; index < Run; ++index) {
        head = plus(head, item(leftover + index));
        tails[index] = times(plus(plus(tails[index], head), whole_runs), sum.scale);
    }
}

//! The outputs that a tile gives. The rest of it is only read.
__host__ __device__ unsigned outputs_of(const tile_layout& layout, unsigned length)
{
    return (layout.steps() - length + 1) / chunk_steps * chunk_steps;
}

// One pass over memory, for a window that fills at most half a tile.
template <class T>
__global__ void __launch_bounds__(block_threads, 3) sum_in_tiles(
    moving_sum<T> sum, filter_input<T> in, T* out, unsigned items, tile_layout layout)
{
    __shared__ tile_cells<T> cells;
    __shared__ wide<T> totals[2][block_threads];
    const tile_thread me(layout);
    const unsigned first = me.tile * outputs_of(layout, sum.length);
    const unsigned outputs = min(outputs_of(layout, sum.length), items - first);
    chunk<T> values = me.load(cells, layout.steps(), [&](unsigned step, size_t) {
        return in.at(static_cast<int>(first + step), sum.vlen, me.channel);
    });
    wide<T> total = widened(values.at[0]);
#pragma unroll
    for (unsigned step = 1; step < chunk_steps; ++step) {
        total = plus(total, widened(values.at[step]));
    }
    sum_tails(values.at);

    // `total` is that of 1, 2, 4... lanes in turn, and the middle takes those that it
    // needs.
    const unsigned runs = middle_of<chunk_steps>(sum.length).runs;
    wide<T> whole_runs{};
    unsigned taken = 1;
    for (unsigned span = 1, page = 0; span <= runs; span *= 2, page ^= 1) {
        totals[page][threadIdx.x] = total;
        __syncthreads();
        const auto ahead = [&](unsigned lanes) { // only lanes with no outputs wrap
            return totals[page][(threadIdx.x + lanes * me.sides) % block_threads];
        };
        if ((runs & span) != 0) {
            whole_runs = plus(whole_runs, ahead(taken));
            taken += span;
        }
        total = plus(total, ahead(span));
    }
    if (me.lane * chunk_steps < outputs) {
        finish_windows(values.at, narrowed<T>(whole_runs), sum, [&](unsigned index) {
            return cells[me.cell((me.lane + taken) * chunk_steps + index)];
        });
    }
    __syncthreads();
    me.store(cells, values, outputs, [&](size_t offset, T value) {
        out[first * sum.vlen + me.channel + offset] = value;
    });
}

constexpr unsigned run_items = 8;

//! Sums \p length items for each output, from every \p stride'th on.
template <class T>
struct sum_directly {
    moving_sum<T> sum;
    filter_input<T> in;
    T* out;
    divider vlen;
    unsigned stride;

    __host__ __device__ void operator()(size_t index) const
    {
        const auto [output, channel] = vlen.divide(static_cast<unsigned>(index));
        wide<T> total{};
        GR_CUDA_UNROLL
        for (unsigned item = 0; item < run_items; ++item) {
            if (item < sum.length) {
                const auto at = static_cast<int>(output * stride + item);
                total = plus(total, widened(in.at(at, sum.vlen, channel)));
            }
        }
        out[index] =
            stride == 1 ? times(narrowed<T>(total), sum.scale) : narrowed<T>(total);
    }
};

template <class T>
struct sum_around_middles {
    moving_sum<T> sum;
    filter_input<T> in;
    T* out;
    divider vlen;
    unsigned items;
    const T* middles; //!< or null, if they hold no whole run

    __host__ __device__ void operator()(size_t index) const
    {
        const divider::result place = vlen.divide(static_cast<unsigned>(index));
        const unsigned first = place.quotient * run_items;
        const auto item = [&](unsigned offset) {
            return in.at(static_cast<int>(first + offset), sum.vlen, place.remainder);
        };
        T values[run_items];
        GR_CUDA_UNROLL
        for (unsigned offset = 0; offset < run_items; ++offset) {
            values[offset] = item(offset);
        }
        sum_tails(values);
        const unsigned taken = (1 + middle_of<run_items>(sum.length).runs) * run_items;
        finish_windows(values,
                       middles != nullptr ? middles[index] : T{},
                       sum,
                       [&](unsigned offset) { return item(taken + offset); });
        GR_CUDA_UNROLL
        for (unsigned offset = 0; offset < run_items; ++offset) {
            if (first + offset < items) {
                out[(first + offset) * sum.vlen + place.remainder] = values[offset];
            }
        }
    }
};

template <class T>
bool fits_tiles(const moving_sum<T>& sum)
{
    return active_backend().is_gpu() && sum.length > chunk_steps &&
           sum.length <= tile_layout(sum.vlen).steps() / 2;
}

//! The sum that gives the whole runs of \p sum's middles. Its length may be 0.
template <class T>
moving_sum<T> of_middles(const moving_sum<T>& sum)
{
    const bool has_middle = sum.length > run_items && !fits_tiles(sum);
    T one{};
    if constexpr (std::is_class_v<T>) {
        one.x = 1;
    } else {
        one = 1;
    }
    return { has_middle ? middle_of<run_items>(sum.length).runs : 0, one, sum.vlen };
}

} // namespace

template <class T>
size_t moving_sum<T>::scratch_values(unsigned items) const
{
    const moving_sum inner = of_middles(*this);
    const unsigned runs = divide_up(items, run_items);
    return inner.length == 0
               ? 0
               : (size_t{ 2 } * runs + inner.length) * vlen + inner.scratch_values(runs);
}

template <class T>
void moving_sum<T>::run(const filter_input<T>& in,
                        T* out,
                        unsigned items,
                        T* scratch,
                        cudaStream_t stream) const
{
    const divider width(vlen);
    if (length <= run_items) {
        for_each_index<2>(
            sum_directly<T>{ *this, in, out, width, 1 }, items * vlen, stream);
    } else if (fits_tiles(*this)) {
        const tile_layout layout(vlen);
        const unsigned tiles = divide_up(items, outputs_of(layout, length));
        sum_in_tiles<<<tiles * layout.groups(), block_threads, 0, stream>>>(
            *this, in, out, items, layout);
        active_backend().check_launches();
    } else {
        const unsigned runs = divide_up(items, run_items);
        T* middles = nullptr;
        if (const moving_sum inner = of_middles(*this); inner.length > 0) {
            const unsigned totals = runs + inner.length;
            middles = scratch + size_t{ totals } * vlen;
            for_each_index(
                sum_directly<T>{ { run_items, {}, vlen }, in, scratch, width, run_items },
                size_t{ totals } * vlen,
                stream);
            inner.run({ scratch, totals, 1 },
                      middles,
                      runs,
                      middles + size_t{ runs } * vlen,
                      stream);
        }
        for_each_index(sum_around_middles<T>{ *this, in, out, width, items, middles },
                       size_t{ runs } * vlen,
                       stream);
    }
}

template struct moving_sum<int16_t>;
template struct moving_sum<int32_t>;
template struct moving_sum<float>;
template struct moving_sum<float2>;

} // namespace gr::cuda::dsp
