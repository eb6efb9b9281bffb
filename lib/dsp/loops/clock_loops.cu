// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/loops/clock_loops.h"

#include "dsp/loops/clock_walk.cuh"
#include "dsp/loops/loop_engine.cuh"

namespace gr::cuda::dsp {

template class loop_engine<symbol_clock<float>>;
template class loop_engine<symbol_clock<float2>>;
template class loop_engine<mueller_muller_clock<float>>;
template class loop_engine<mueller_muller_clock<float2>>;
template class loop_engine<filterbank_clock<float>>;
template class loop_engine<filterbank_clock<float2>>;

} // namespace gr::cuda::dsp
