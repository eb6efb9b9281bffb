// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/fir_forms.h"
#include "dsp/filters/overlap_save_job.cuh"
#include "dsp/spectra/block_fft_launch.cuh"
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
    inverse.run(parts.data(), spectra.data(), cut.parts, queue.get());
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
        with_job({}, [](const auto& job) {
            using job_type = std::decay_t<decltype(job)>;
            allow_large_job<job_type>(job_type::fft::shared_bytes);
        });
    }

    bool is_one_job() const override { return d_shape.channels == 1; }

    void run(const fir_call<Sample>& call, const job_queue& queue) const override
    {
        const unsigned items = (call.outputs - 1) * d_shape.decimation + 1;
        const convolution<Sample> given{ call,
                                         d_spectra.data(),
                                         d_cut.parts,
                                         d_cut.part_taps,
                                         d_cut.step,
                                         divider(d_shape.decimation),
                                         divider(d_shape.channels),
                                         d_taps,
                                         items + d_taps - 1 };
        const unsigned segments =
            divide_up(items, d_cut.step * (std::is_class_v<Sample> ? 1 : 2));
        with_job(given, [&](const auto& job) {
            launch_job(job,
                       shape_of_ffts<std::decay_t<decltype(job)>::size>(segments *
                                                                        d_shape.channels),
                       queue);
        });
    }

private:
    template <class Act>
    void with_job(const convolution<Sample>& given, const Act& act) const
    {
        if (d_cut.size == 4096) {
            act(overlap_save_job<4096, false, Sample>{ given });
        } else if (d_cut.size == 16384) {
            act(overlap_save_job<16384, false, Sample>{ given });
        } else if (d_cut.parts == 1) {
            act(overlap_save_job<8192, false, Sample>{ given });
        } else {
            act(overlap_save_job<8192, true, Sample>{ given });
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
