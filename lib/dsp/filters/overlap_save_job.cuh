// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/ports.cuh"
#include "dsp/filters/silence.h"
#include "dsp/spectra/block_fft.cuh"

namespace gr::cuda::dsp {

template <class Sample>
struct convolution {
    fir_call<Sample> own_call;
    const float2* spectra;
    unsigned parts; //!< of the taps, whose spectra are added
    unsigned part_taps;
    unsigned step; //!< the outputs of a segment, before decimation
    divider decimation{ 1 };
    divider channels{ 1 };
    unsigned taps;
    unsigned reach; //!< the items that the call's windows cover

    //! Writes the output whose window begins at \p item, if the call has one.
    template <bool Decimates, class Call>
    __device__ __forceinline__ void
    write(const Call& call, unsigned item, unsigned channel, Sample value) const
    {
        const auto [output, skipped] =
            Decimates ? decimation.divide(item) : divider::result{ item, 0 };
        if (skipped == 0 && output < call.outputs) {
            call.store(output * channels.value() + channel, value);
        }
    }
};

/*!
 * Whether a window of zeros may begin in a segment, as far as this warp can tell from
 * the \p points that it has read from item \p first on. Such a window fills one of some
 * warp's rows of 32 items, or has half of its length in one.
 */
template <unsigned Threads, class Sample>
__device__ __forceinline__ bool warp_suspects_silence(const fft_points& points,
                                                      const convolution<Sample>& job,
                                                      unsigned first)
{
    const auto enough_lanes_see_zero = [&](const auto& counts) {
        bool sees_zero = false;
#pragma unroll
        for (int k = 0; k < points_per_thread; ++k) {
            const unsigned item = first + k * Threads;
            sees_zero |= points[k].x == 0 && counts(item);
            if constexpr (!std::is_class_v<Sample>) {
                sees_zero |= points[k].y == 0 && counts(item + job.step);
            }
        }
        return __popc(__ballot_sync(~0U, sees_zero)) >= min(warp_threads, job.taps / 2);
    };
    // The zeros that fill up a call's last segment must not slow it.
    return enough_lanes_see_zero([](unsigned) { return true; }) &&
           enough_lanes_see_zero([&](unsigned item) { return item < job.reach; });
}

__device__ __forceinline__ bool any_sound(const fft_points& points)
{
    bool heard = false;
#pragma unroll
    for (const float2& point : points) {
        heard |= is_sound(point);
    }
    return heard;
}

// Real samples travel two segments at a time, as the two parts of a complex one.
template <unsigned Size, bool ManyParts, class Sample>
struct overlap_save_job {
    using fft = block_fft<Size>;
    static constexpr unsigned size = Size;
    static constexpr unsigned most_threads = fft::threads;
    static constexpr unsigned resident_blocks = ManyParts ? 1 : 16384 / Size;
    convolution<Sample> job;

    template <class Load, class Store>
    __device__ __forceinline__ void operator()(const Load& load, const Store& store) const
    {
        const auto& call = through(job.own_call, load, store);
        constexpr bool is_real = !std::is_class_v<Sample>;
        const auto [segment, channel] = job.channels.divide(blockIdx.x);
        const unsigned span = job.step * (is_real ? 2 : 1);
        const unsigned first = segment * span + fft::index_of(0);
        const unsigned channels = job.channels.value();

        fft_points sums{};
        bool suspects_silence = false;
        bool may_hold_sound = false;
        for (unsigned part = 0; part < (ManyParts ? job.parts : 1); ++part) {
            item_comb comb{ static_cast<int>(first + part * job.part_taps),
                            fft::threads,
                            points_per_thread,
                            channels,
                            channel };
            fft_points points;
            if constexpr (is_real) {
                float reals[points_per_thread];
                float imags[points_per_thread];
                read_items(reals, call, comb);
                comb.first += job.step;
                read_items(imags, call, comb);
#pragma unroll
                for (int k = 0; k < points_per_thread; ++k) {
                    points[k] = { reals[k], imags[k] };
                }
            } else {
                read_items(points, call, comb);
            }
            if (part == 0) {
                suspects_silence =
                    warp_suspects_silence<fft::threads>(points, job, first);
                may_hold_sound = !suspects_silence;
            }
            if (suspects_silence) {
                may_hold_sound |= any_sound(points);
            }
            fft::forward(points);
            const float2* spectrum = job.spectra + part * Size + fft::index_of(0);
#pragma unroll
            for (int k = 0; k < points_per_thread; ++k) {
                const float2 bin = read_only(spectrum + k * fft::threads);
                sums[k] = ManyParts ? add_product(sums[k], points[k], bin)
                                    : times(points[k], bin);
            }
        }
        swap_parts(sums);
        fft::forward(sums);
        swap_parts(sums);

        const auto write_all = [&, channel = channel](auto decimates) {
            const auto write = [&](unsigned item, Sample value) {
                job.template write<decltype(decimates)::value>(
                    call, item, channel, value);
            };
#pragma unroll
            for (int k = 0; k < points_per_thread; ++k) {
                if (fft::index_of(k) < job.step) {
                    if constexpr (is_real) {
                        write(first + k * fft::threads, sums[k].x);
                        write(first + k * fft::threads + job.step, sums[k].y);
                    } else {
                        write(first + k * fft::threads, sums[k]);
                    }
                }
            }
        };
        job.decimation.value() > 1 ? write_all(std::true_type{})
                                   : write_all(std::false_type{});

        // Zeros throughout have given zeros already. The barriers also end the use of the
        // shared memory, and put the writes above before those below.
        if (__syncthreads_or(suspects_silence) && __syncthreads_or(may_hold_sound)) {
            static_assert(silence_words_per_thread * sizeof(unsigned) * fft::threads <=
                          fft::shared_bytes);
            find_silence<Sample>(thread_team{ fft::threads },
                                 call,
                                 { segment * span, span, job.taps, channels, channel },
                                 reinterpret_cast<unsigned*>(fft::cells()),
                                 [&, channel = channel](unsigned item) {
                                     job.template write<true>(
                                         call, item, channel, Sample{});
                                 });
        }
    }
};

} // namespace gr::cuda::dsp
