// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/fft_v.h>
#include <gnuradio/cuda/power_spectrum.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/kernel_block.h"
#include "blocks/common/tag_mover.h"
#include "blocks/common/values.h"
#include "blocks/common/whole_calls.h"
#include "buffer/ports.h"
#include "buffer/ring_plan.h"
#include "dsp/spectra/averaged_spectrum.h"
#include "dsp/spectra/windowed_fft.h"
#include "runtime/shared_with_device.h"

#include <atomic>
#include <numeric>

namespace gr::cuda {
namespace {

bool fits(const std::vector<float>& window, unsigned size)
{
    return window.empty() || window.size() == size;
}

unsigned checked_size(int fft_size, const std::vector<float>& window)
{
    const unsigned size = within("fft_size", fft_size, 1, dsp::most_fft_size);
    require(fits(window, size),
            "window must be empty or fft_size (" + std::to_string(size) + ") long, not " +
                std::to_string(window.size()));
    return size;
}

using shared_fft = std::shared_ptr<const dsp::windowed_fft>;

class transforming final : public dsp::kernel_call
{
public:
    transforming(shared_fft fft, dsp::value_type input, unsigned frames, unsigned size)
        : kernel_call({ input,
                        dsp::value_type::of<float2>(),
                        frames,
                        size,
                        int64_t{ frames } * size,
                        fft->is_one_job() }),
          d_fft(std::move(fft))
    {
    }

    dsp::stream_span values_for(dsp::item_range frames) const override
    {
        return frames.span() * sizes.item_values;
    }
    bool is_one_job() const override { return d_fft->is_one_job(); }
    void run(dsp::item_range frames,
             const void* in,
             void* out,
             const dsp::job_queue& queue) const override
    {
        d_fft->run(in, static_cast<float2*>(out), frames.count, queue);
    }

private:
    shared_fft d_fft;
};

template <class T, bool Forward>
class fft_v_impl final : public fixed_rate_block<fft_v<T, Forward>>, public fusable
{
public:
    fft_v_impl(unsigned size, const std::vector<float>& window, bool shift, int nthreads)
        : fixed_rate_block<fft_v<T, Forward>>(
              typed_name<T, gr_complex>("cuda_fft_v"),
              one_port(static_cast<int>(size * sizeof(T))),
              one_port(static_cast<int>(size * sizeof(gr_complex)))),
          d_layout{ size, Forward, std::is_same_v<T, float>, shift },
          d_fft(make_shared_with_device<dsp::windowed_fft>(d_layout, window)),
          d_nthreads(nthreads)
    {
    }

    bool set_window(const std::vector<float>& window) override
    {
        if (!fits(window, d_layout.size)) {
            return false;
        }
        shared_fft next = make_shared_with_device<dsp::windowed_fft>(d_layout, window);
        d_fft.with([&](shared_fft& running) { std::swap(running, next); });
        return true;
    }

    void set_nthreads(int n) override { d_nthreads = n; }
    int nthreads() const override { return d_nthreads; }

    fusion_traits traits_for_fusion() const override
    {
        return kernel_traits<on_device_t<T>, float2>(
            dsp::is_block_fft_size(d_layout.size)
                ? nullptr
                : "has a size that is no power of two from 256 to 8192");
    }

    int process(const work_call& call) override
    {
        const shared_fft fft = d_fft.get();
        const unsigned most =
            whole_call(*this, call.room, d_layout.size * sizeof(gr_complex));
        const unsigned frames =
            multiple_of(*this) == 1 ? fft->quickest_batch(most) : most;
        if (frames > 0) {
            queue_kernel(
                call,
                transforming(
                    fft, dsp::value_type::of<on_device_t<T>>(), frames, d_layout.size));
        }
        return static_cast<int>(frames);
    }

private:
    const dsp::fft_layout d_layout;
    guarded<shared_fft> d_fft;
    std::atomic<int> d_nthreads;
};

// A long call has whole means enough to fill the GPU, and so needs no second kernel.
class power_spectrum_impl final : public general_block<power_spectrum>,
                                  public has_costly_calls
{
public:
    power_spectrum_impl(const dsp::spectrum_layout& layout,
                        const std::vector<float>& window)
        : general_block("cuda_power_spectrum",
                        one_port(sizeof(gr_complex)),
                        one_port(static_cast<int>(layout.size * sizeof(float)))),
          d_layout(layout),
          d_spectrum(layout, window)
    {
        set_relative_rate(1,
                          layout.size); // the input need hold a frame, not a whole mean
    }

private:
    void begin_stream() override { d_spectrum.drop_pending(); }

    int least_input() const override { return static_cast<int>(d_layout.size); }

    int process(const work_call& call) override
    {
        const int64_t pending = d_spectrum.frames_pending();
        const auto [frames, spectra] = d_spectrum.run(
            call.in<float2>(),
            (call.available - d_layout.size) / d_layout.hop + 1,
            call.out<float>(),
            dsp::limit_to_32_bit_indices(call.room, d_layout.size * sizeof(float)),
            call.stream);
        d_tags.move(0, frames * d_layout.hop, [&](int64_t item) {
            return (pending + item / d_layout.hop) / d_layout.averages;
        });
        consume_each(static_cast<int>(frames * d_layout.hop));
        return static_cast<int>(spectra);
    }

    const dsp::spectrum_layout d_layout;
    dsp::averaged_spectrum d_spectrum;
    tag_mover d_tags{ *this };
};

} // namespace

template <class T, bool Forward>
typename fft_v<T, Forward>::sptr fft_v<T, Forward>::make(int fft_size,
                                                         const std::vector<float>& window,
                                                         bool shift,
                                                         int nthreads)
{
    return gnuradio::make_block_sptr<fft_v_impl<T, Forward>>(
        checked_size(fft_size, window), window, shift, nthreads);
}

power_spectrum::sptr power_spectrum::make(
    int fft_size, const std::vector<float>& window, int overlap, int averages, bool shift)
{
    const unsigned size = checked_size(fft_size, window);
    require(window.empty() ||
                std::isnormal(std::accumulate(window.begin(), window.end(), 0.0)),
            "window must have a finite sum other than 0");
    return gnuradio::make_block_sptr<power_spectrum_impl>(
        dsp::spectrum_layout{ size,
                              size - within("overlap", overlap, 0, size - 1),
                              within("averages", averages, 1),
                              shift },
        window);
}

template class fft_v<gr_complex, true>;
template class fft_v<gr_complex, false>;
template class fft_v<float, true>;
template class fft_v<float, false>;

} // namespace gr::cuda
