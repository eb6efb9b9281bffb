// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/extremes.h"
#include "dsp/displays/sweeps.h"

namespace gr::cuda::dsp {

//! How brightly each cell of a screen shines, from 0 to 1, in device memory.
struct phosphor_glow {
    static constexpr unsigned levels = 512;
    float* cells; //!< by trace, level and column
    unsigned columns;
    float bottom; //!< of the first level
    float top;    //!< of the last
};

//! A screen that shines by how long the sweeps dwell on each cell. All calls use one
//! stream.
class phosphor
{
public:
    //! Even the one sweep in a billion is this bright at first.
    static constexpr float faintest = 0.3F;

    //! Whether, and how far, the screen fades at the next frame.
    struct fading {
        extremes drawn; //!< since the last frame
        extremes recent;
        float owed = 0; //!< by the frames since the last that had anything new
        float kept = 0;
    };

    static unsigned columns_for(double sweep_samples);

    phosphor(unsigned traces, double sweep_samples, cudaStream_t stream);

    //! For one draw(). A frame waits for all that is queued, so each must be short.
    int most_samples() const;

    //! For later sweeps. Another range begins a blank screen.
    void set_range(float bottom, float top);

    //! Draws the parts of \p sweeps that \p samples has, and raises the holds of \p
    //! curves, which have columns_for() points.
    void draw(const trace_samples& samples,
              const sweep_list& sweeps,
              const trace_curves& curves);

    //! Takes in what was drawn since the last call. With none, the screen stays lit, and
    //! fades by \p kept only when more comes.
    void advance(float kept);
    const phosphor_glow& glow() const { return d_glow; }

    //! On the device: the range of the last second or so of sweeps, as of advance().
    const extremes* recent_values() const { return &d_fading.data()->recent; }

private:
    size_t step_count() const;
    unsigned column_pieces() const;

    const unsigned d_traces;
    const double d_sweep_samples;
    const unsigned d_columns;
    cudaStream_t d_stream;
    float d_bottom = 0;
    float d_top = 0;
    device_array<unsigned long long> d_steps; //!< from each level's dwell to the next's
    device_array<float> d_cells;
    device_array<fading> d_fading;
    phosphor_glow d_glow;
};

} // namespace gr::cuda::dsp
