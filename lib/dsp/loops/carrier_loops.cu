// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/loops/band_edge_loop.h"
#include "dsp/loops/loop_engine.cuh"
#include "dsp/loops/team_walk.cuh"

namespace gr::cuda::dsp {

template class loop_engine<costas_loop>;
template class loop_engine<phase_locked_loop<pll_output::baseband>>;
template class loop_engine<phase_locked_loop<pll_output::carrier>>;
template class loop_engine<phase_locked_loop<pll_output::frequency>>;
template class loop_engine<band_edge_loop<1>>;
template class loop_engine<band_edge_loop<warp_team>>;

} // namespace gr::cuda::dsp
