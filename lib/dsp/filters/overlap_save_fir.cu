// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/fir_forms.h"
#include "dsp/filters/fir_input.h"
#include "dsp/filters/silence.h"
#include "dsp/spectra/block_fft.cuh"
#include "dsp/spectra/windowed_fft.h"
#include "runtime/device_table.h"
#include "runtime/gpu_probe.h"

namespace gr::cuda::dsp {
namespace {

//! Taps that are too many for one FFT are cut into parts, whose spectra are added.
struct segmenting {
    unsigned size;
    unsigned parts;
    unsigned part_taps;
    unsigned step; //!< the outputs of a segment, before decimation

    segmenting(unsigned size, unsigned taps)
        : size(size),
          parts(divide_up(taps, size / 2 + 1)),
          part_taps(divide_up(taps, parts)),
          step((size - part_taps + 1) / warp_threads * warp_threads)
    {
    }

    double cost() const
    {
        const double per_point = size == 4096 ? 50 : size == 8192 ? 55 : 71;
        return per_point * (parts + 1) * size / step;
    }
};

segmenting segmenting_for(unsigned taps)
{
    segmenting best(8192, taps);
    const size_t shared_bytes = most_shared_bytes_per_block();
    for (const segmenting other : { segmenting(4096, taps), segmenting(16384, taps) }) {
        if (other.parts == 1 && other.cost() <= best.cost() &&
            other.size * sizeof(float2) <= shared_bytes) {
            best = other;
        }
    }
    return best;
}

template <class Sample>
struct convolution {
    fir_call<Sample> call;
    const float2* spectra;
    segmenting cut;
    divider decimation;
    divider channels;
    unsigned taps;
    unsigned reach; //!< the items that the call's windows cover

    //! Writes the output whose window begins at \p item, if the call has one.
    template <bool Decimates>
    __device__ __forceinline__ void
    write(unsigned item, unsigned channel, Sample value) const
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
                sees_zero |= points[k].y == 0 && counts(item + job.cut.step);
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
__global__ void __launch_bounds__(block_fft<Size>::threads, ManyParts ? 1 : 16384 / Size)
    overlap_save_kernel(convolution<Sample> job)
{
    using fft = block_fft<Size>;
    constexpr bool is_real = !std::is_class_v<Sample>;
    const auto [segment, channel] = job.channels.divide(blockIdx.x);
    const unsigned span = job.cut.step * (is_real ? 2 : 1);
    const unsigned first = segment * span + fft::index_of(0);
    const unsigned channels = job.channels.value();

    fft_points sums{};
    bool suspects_silence = false;
    bool may_hold_sound = false;
    for (unsigned part = 0; part < (ManyParts ? job.cut.parts : 1); ++part) {
        item_comb comb{ static_cast<int>(first + part * job.cut.part_taps),
                        fft::threads,
                        points_per_thread,
                        channels,
                        channel };
        fft_points points;
        if constexpr (is_real) {
            float reals[points_per_thread];
            float imags[points_per_thread];
            read_items(reals, job.call, comb);
            comb.first += job.cut.step;
            read_items(imags, job.call, comb);
#pragma unroll
            for (int k = 0; k < points_per_thread; ++k) {
                points[k] = { reals[k], imags[k] };
            }
        } else {
            read_items(points, job.call, comb);
        }
        if (part == 0) {
            suspects_silence = warp_suspects_silence<fft::threads>(points, job, first);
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
            sums[k] =
                ManyParts ? add_product(sums[k], points[k], bin) : times(points[k], bin);
        }
    }
    swap_parts(sums);
    fft::forward(sums);
    swap_parts(sums);

    const auto write_all = [&, channel = channel](auto decimates) {
        const auto write = [&](unsigned item, Sample value) {
            job.template write<decltype(decimates)::value>(item, channel, value);
        };
#pragma unroll
        for (int k = 0; k < points_per_thread; ++k) {
            if (fft::index_of(k) < job.cut.step) {
                if constexpr (is_real) {
                    write(first + k * fft::threads, sums[k].x);
                    write(first + k * fft::threads + job.cut.step, sums[k].y);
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
        find_silence(thread_team{ fft::threads },
                     job.call,
                     { segment * span, span, job.taps, channels, channel },
                     reinterpret_cast<unsigned*>(fft::cells()),
                     [&, channel = channel](unsigned item) {
                         job.template write<true>(item, channel, Sample{});
                     });
    }
}

// The rows are reversed, so a correlation is wanted: hence the inverse transform.
template <class Tap>
device_array<float2> spectra_of(const std::vector<Tap>& taps, const segmenting& cut)
{
    std::vector<float2> padded(size_t{ cut.parts } * cut.size);
    for (size_t index = 0; index < taps.size(); ++index) {
        padded[index / cut.part_taps * cut.size + index % cut.part_taps] =
            times(float2{ 1, 0 }, taps[index]);
    }
    const auto parts = device_table(padded);
    device_array<float2> spectra(padded.size());
    windowed_fft inverse({ cut.size, false, false, false },
                         std::vector<float>(cut.size, 1.0F / cut.size));
    stream queue;
    for (size_t part = 0; part < cut.parts;) {
        part += inverse.run(parts.data() + part * cut.size,
                            spectra.data() + part * cut.size,
                            cut.parts - part,
                            queue.get());
    }
    queue.synchronize();
    return spectra;
}

template <class Sample>
class overlap_save_fir final : public fir<Sample>
{
public:
    template <class Tap>
    explicit overlap_save_fir(const tap_rows<Tap>& rows)
        : d_shape(rows.shape),
          d_taps(rows.length),
          d_cut(segmenting_for(rows.length)),
          d_spectra(spectra_of(rows.taps, d_cut))
    {
        with_kernel([](auto fft, auto* kernel) { fft.prepare(kernel); });
    }

    void run(const fir_call<Sample>& call, cudaStream_t stream) const override
    {
        const unsigned items = (call.outputs - 1) * d_shape.decimation + 1;
        const convolution<Sample> job{ call,
                                       d_spectra.data(),
                                       d_cut,
                                       divider(d_shape.decimation),
                                       divider(d_shape.channels),
                                       d_taps,
                                       items + d_taps - 1 };
        const unsigned segments =
            divide_up(items, d_cut.step * (std::is_class_v<Sample> ? 1 : 2));
        with_kernel([&](auto fft, auto* kernel) {
            fft.launch(kernel, segments * d_shape.channels, stream, job);
        });
    }

private:
    template <class Act>
    void with_kernel(const Act& act) const
    {
        if (d_cut.size == 4096) {
            act(block_fft<4096>{}, overlap_save_kernel<4096, false, Sample>);
        } else if (d_cut.size == 16384) {
            act(block_fft<16384>{}, overlap_save_kernel<16384, false, Sample>);
        } else if (d_cut.parts == 1) {
            act(block_fft<8192>{}, overlap_save_kernel<8192, false, Sample>);
        } else {
            act(block_fft<8192>{}, overlap_save_kernel<8192, true, Sample>);
        }
    }

    fir_shape d_shape;
    unsigned d_taps;
    segmenting d_cut;
    device_array<float2> d_spectra;
};

} // namespace

double overlap_save_cost(unsigned taps) { return segmenting_for(taps).cost(); }

template <class Sample, class Tap>
std::unique_ptr<fir<Sample>> make_overlap_save_fir(const tap_rows<Tap>& rows)
{
    return std::make_unique<overlap_save_fir<Sample>>(rows);
}

template std::unique_ptr<fir<float>> make_overlap_save_fir(const tap_rows<float>&);
template std::unique_ptr<fir<float2>> make_overlap_save_fir(const tap_rows<float>&);
template std::unique_ptr<fir<float2>> make_overlap_save_fir(const tap_rows<float2>&);

} // namespace gr::cuda::dsp
