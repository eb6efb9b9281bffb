// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the host tells the kernels of run.cuh.
namespace gr::cuda::dsp {

//! Takes \p count of a job's values, after the first \p skipped.
struct run_output {
    void* values;
    unsigned skipped;
    unsigned count;
};

//! The whole packs, from value \p head on. The values around them go one by one.
struct run_packs {
    unsigned head;
    unsigned packs;
};

} // namespace gr::cuda::dsp
