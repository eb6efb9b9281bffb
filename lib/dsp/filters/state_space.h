// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>
#include <vector>

namespace gr::cuda::dsp {

//! y[n] = c s[n] + d x[n], and s[n + 1] = a s[n] + b x[n], for a vector s.
struct state_space {
    using vector = std::vector<long double>;

    std::vector<vector> a;
    vector b;
    vector c;
    long double d;

    size_t order() const { return b.size(); }
};

//! y[n] = (1 - alpha) y[n - 1] + alpha x[n]. Its state is y[n - 1], whatever alpha is.
state_space smoothing(double alpha);

//! y[n] is the sum of feedforward[k] x[n - k], and for k > 0 of feedback[k] y[n - k].
struct iir_taps {
    std::vector<std::complex<double>> feedforward;
    std::vector<std::complex<double>> feedback;
};

//! The order of the filters that real_parts() gives.
size_t real_order(const iir_taps& taps);

//! Real filters whose impulse responses are the real part of that of \p taps, and if it
//! has one the imaginary part.
std::vector<state_space> real_parts(const iir_taps& taps);

} // namespace gr::cuda::dsp
