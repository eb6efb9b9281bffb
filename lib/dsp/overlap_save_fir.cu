// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/block_fft.cuh"
#include "dsp/fir_forms.h"
#include "dsp/fir_input.h"
#include "dsp/windowed_fft.h"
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
    const size_t shared_bytes = device_properties().sharedMemPerBlockOptin;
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
};

// Real samples travel two segments at a time, as the two parts of a complex one.
template <unsigned Size, bool ManyParts, class Sample>
__global__ void __launch_bounds__(block_fft<Size>::threads, ManyParts ? 1 : 16384 / Size)
    overlap_save_kernel(convolution<Sample> job)
{
    using fft = block_fft<Size>;
    constexpr bool is_real = !std::is_class_v<Sample>;
    const auto [segment, channel] = job.channels.divide(blockIdx.x);
    const unsigned first = segment * job.cut.step * (is_real ? 2 : 1) + fft::index_of(0);
    const unsigned channels = job.channels.value();

    fft_points sums{};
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
            const auto [output, skipped] = decltype(decimates)::value
                                               ? job.decimation.divide(item)
                                               : divider::result{ item, 0 };
            if (skipped == 0 && output < job.call.outputs) {
                job.call.out[output * channels + channel] = value;
            }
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
          d_cut(segmenting_for(rows.length)),
          d_spectra(spectra_of(rows.taps, d_cut))
    {
        with_kernel([](auto fft, auto* kernel) { fft.prepare(kernel); });
    }

    void run(const fir_call<Sample>& call, cudaStream_t stream) const override
    {
        const convolution<Sample> job{ call,
                                       d_spectra.data(),
                                       d_cut,
                                       divider(d_shape.decimation),
                                       divider(d_shape.channels) };
        const unsigned items = (call.outputs - 1) * d_shape.decimation + 1;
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
