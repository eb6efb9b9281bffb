// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/phase.h"
#include "runtime/allocation.h"

#include <vector>

namespace gr::cuda::dsp {

/*!
 * Multiplies by a sum of sinusoids, one for each path (Alimohammad and others, 2008).
 *
 * The scattered paths' Doppler shifts depend on one angle, which sweeps from -π to π and
 * back in stages. Within a stage each shift is constant. So a table of the phases at
 * which the stages begin gives any sample's phases exactly, with no recurrence.
 */
class fader
{
public:
    static constexpr unsigned stages = 512; //!< in a sweep there and back

    //! How one path turns in one stage.
    struct alignas(16) leg {
        angle before; //!< since the sweep began
        angle per_sample;
    };

    struct alignas(16) path {
        angle per_sweep;
        uint32_t real_phase; //!< at the start of sweep 0, in 2^-32 turns
        uint32_t imag_phase;
    };

    struct weights {
        float direct;
        float scattered; //!< of each such path
    };

    //! It stands still until set_motion().
    fader(unsigned scattered_paths, uint32_t seed);

    /*!
     * The largest shift in turns a sample, and the sweep's speed in radians a sample,
     * whose sign turns it round. The phases go on. Queued work must be over.
     */
    void set_motion(double doppler, double sweep_speed);

    bool sweeps_upwards() const { return d_stage % stages < stages / 2; }

    void run(const weights& weight,
             const float2* in,
             float2* out,
             unsigned count,
             cudaStream_t stream);

private:
    std::vector<leg> legs_for(double doppler, uint64_t stage_length) const;
    //! Adds to each path's phases \p sign times how far it has turned since sweep 0.
    void shift_phases(int sign);

    double d_direct_angle = 0;
    uint64_t d_stage = 0; //!< since sweep 0
    uint64_t d_in_stage = 0;
    uint64_t d_stage_length = 1;
    std::vector<path> d_paths; //!< the direct one first
    std::vector<leg> d_legs;   //!< by stage, then path
    device_array<path> d_device_paths{ 1 };
    device_array<leg> d_device_legs{ 1 };
};

} // namespace gr::cuda::dsp
