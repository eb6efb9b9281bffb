// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/digital/decisions.h"

// Log-likelihood ratios: one for each of a symbol's bits, the most significant first.
namespace gr::cuda::dsp {

using soft_decider = symbol_map<float2, float>;

//! A point's likelihood is exp(-distance / noise_power), or that of the squared distance.
struct likelihood_model {
    float noise_power;
    bool squares_distance;
};

//! Point n stands for the low \p bits of \p labels [n].
soft_decider weigh_points(const std::vector<float2>& points,
                          const std::vector<int>& labels,
                          unsigned bits,
                          const likelihood_model& model);

//! A square of cells. All but a border cover each axis from -reach to reach.
struct ratio_grid {
    unsigned side;
    unsigned border;
    float reach;
    float limit; //!< at which a sample is clipped first
};

//! \p ratios has \p bits values for each cell, row by row.
soft_decider
look_up_ratios(const std::vector<float>& ratios, unsigned bits, const ratio_grid& grid);

} // namespace gr::cuda::dsp
