// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/spectra/windowed_fft.h"

#include "dsp/spectra/frames.cuh"
#include "runtime/device_table.h"

namespace gr::cuda::dsp {

windowed_fft::windowed_fft(const fft_layout& layout, const std::vector<float>& window)
    : d_layout(layout)
{
    if (layout.real_input || layout.shift || !window.empty()) {
        d_weights = device_table(
            frame_weights(layout.size, window, 1, layout.shift && layout.forward));
    }
    if (has_block_fft(layout.size)) {
        with_block_fft(layout.size, [](auto size) {
            allow_large_job<frame_transform<size()>>(block_fft<size()>::shared_bytes);
        });
    } else {
        d_plan = fft_plan::make(layout.size, layout.forward);
    }
}

unsigned windowed_fft::quickest_batch(unsigned frames) const
{
    return d_plan ? fft_plan::whole_batch(frames) : frames;
}

void windowed_fft::run(const void* in,
                       float2* out,
                       unsigned frames,
                       const job_queue& queue) const
{
    const frame_source source{ in,
                               d_layout.real_input,
                               d_weights ? d_weights->data() : nullptr,
                               d_layout.size,
                               d_layout.shift && !d_layout.forward };
    if (!d_plan) {
        with_block_fft(d_layout.size, [&](auto size) {
            launch_job(frame_transform<size()>{ source, d_layout.forward, out, frames },
                       shape_of_ffts<size()>(frames),
                       queue);
        });
        return;
    }
    if (d_weights) {
        write_frames(source, d_layout.size, out, frames, queue.stream);
    }
    d_plan->run(
        d_weights ? out : static_cast<const float2*>(in), out, frames, queue.stream);
}

} // namespace gr::cuda::dsp
