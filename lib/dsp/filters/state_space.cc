// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/filters/state_space.h"

#include <boost/multiprecision/cpp_bin_float.hpp>

#include <algorithm>

/*
 * Where poles lie close together, a filter's past outputs are nearly equal, and its
 * future hangs on their tiny differences. No kernel could hold such a state in floats. So
 * the state is changed to one whose parts give mutually orthogonal responses, which needs
 * a hundred digits once, here.
 */
namespace gr::cuda::dsp {
namespace {

using exact = boost::multiprecision::cpp_bin_float_100;
using exact_row = std::vector<exact>;
using exact_matrix = std::vector<exact_row>;
using complex_taps = std::vector<std::complex<double>>;

bool is_real(const complex_taps& taps, size_t from = 0)
{
    return std::all_of(taps.begin() + static_cast<ptrdiff_t>(std::min(from, taps.size())),
                       taps.end(),
                       [](auto tap) { return tap.imag() == 0; });
}

size_t longest_lag(const complex_taps& taps)
{
    const auto last =
        std::find_if(taps.rbegin(), taps.rend(), [](auto tap) { return tap != 0.0; });
    return std::max<ptrdiff_t>(taps.rend() - last, 1) - 1;
}

exact_matrix zeros(size_t order) { return { order, exact_row(order) }; }

exact_matrix product(const exact_matrix& left, const exact_matrix& right)
{
    exact_matrix result(left.size(), exact_row(right[0].size()));
    for (size_t row = 0; row < left.size(); ++row) {
        for (size_t column = 0; column < right[0].size(); ++column) {
            for (size_t inner = 0; inner < right.size(); ++inner) {
                result[row][column] += left[row][inner] * right[inner][column];
            }
        }
    }
    return result;
}

exact_matrix transposed(exact_matrix square)
{
    for (size_t row = 0; row < square.size(); ++row) {
        for (size_t column = 0; column < row; ++column) {
            std::swap(square[row][column], square[column][row]);
        }
    }
    return square;
}

//! W, for which s'Ws is the energy that a state s gives out at index 0, as it goes
//! through \p transition for millions of steps or until it has grown past all use.
exact_matrix output_energy(exact_matrix transition)
{
    constexpr int doublings = 24;
    constexpr double useless = 1e60;
    exact_matrix energy = zeros(transition.size());
    energy[0][0] = 1;
    for (int doubling = 0; doubling < doublings && energy[0][0] < useless; ++doubling) {
        const exact_matrix later =
            product(transposed(transition), product(energy, transition));
        for (size_t row = 0; row < energy.size(); ++row) {
            for (size_t column = 0; column < energy.size(); ++column) {
                energy[row][column] += later[row][column];
            }
        }
        transition = product(transition, transition);
    }
    return energy;
}

//! Adds \p factor times part \p from of the state to part \p to, and keeps the response.
void mix(exact_matrix& a, exact_row& b, size_t to, size_t from, const exact& factor)
{
    for (size_t column = 0; column < b.size(); ++column) {
        a[to][column] += factor * a[from][column];
    }
    for (exact_row& row : a) {
        row[from] -= factor * row[to];
    }
    b[to] += factor * b[from];
}

state_space::vector rounded(const exact_row& row)
{
    state_space::vector result;
    for (const exact& each : row) {
        result.push_back(each.convert_to<long double>());
    }
    return result;
}

//! Both polynomials in 1/z have one term more than the order, and \p denominator's first
//! is 1.
state_space realized(const exact_row& numerator, const exact_row& denominator)
{
    const size_t order = denominator.size() - 1;
    exact_row response = numerator;
    for (size_t step = 1; step <= order; ++step) {
        for (size_t lag = 1; lag <= step; ++lag) {
            response[step] -= denominator[lag] * response[step - lag];
        }
    }
    // At first the state is the next outputs, as they would be with no more input.
    exact_matrix a = zeros(order);
    exact_row b(response.begin() + 1, response.end());
    for (size_t part = 0; part < order; ++part) {
        a[order - 1][part] = -denominator[order - part];
        if (part > 0) {
            a[part - 1][part] = 1;
        }
    }
    // Gaussian elimination makes the energy diagonal. Part 0 stays the next output.
    exact_matrix energy = output_energy(a);
    for (size_t part = order - 1; part > 0; --part) {
        for (size_t earlier = 0; earlier < part && energy[part][part] > 0; ++earlier) {
            const exact factor = energy[part][earlier] / energy[part][part];
            for (size_t column = 0; column < part; ++column) {
                energy[earlier][column] -= factor * energy[part][column];
            }
            mix(a, b, part, earlier, factor);
        }
    }
    state_space filter{
        {}, rounded(b), state_space::vector(order), rounded(response)[0]
    };
    std::transform(a.begin(), a.end(), std::back_inserter(filter.a), rounded);
    filter.c[0] = 1;
    return filter;
}

//! The real and imaginary parts of \p left times the conjugate of \p right.
std::pair<exact_row, exact_row>
times_conjugate(const complex_taps& left, const complex_taps& right, size_t order)
{
    exact_row real(order + 1);
    exact_row imaginary(order + 1);
    for (size_t one = 0; one < std::min(left.size(), order + 1); ++one) {
        for (size_t other = 0; other < std::min(right.size(), order + 1 - one); ++other) {
            const exact x = left[one].real();
            const exact y = left[one].imag();
            real[one + other] += x * right[other].real() + y * right[other].imag();
            imaginary[one + other] += y * right[other].real() - x * right[other].imag();
        }
    }
    return { real, imaginary };
}

} // namespace

state_space smoothing(double alpha)
{
    const long double pole = 1 - alpha;
    return { { { pole } }, { alpha }, { pole }, alpha };
}

size_t real_order(const iir_taps& taps)
{
    const size_t poles = longest_lag(taps.feedback);
    const size_t conjugates = is_real(taps.feedback, 1) ? 0 : poles;
    return std::max({ longest_lag(taps.feedforward), poles, size_t{ 1 } }) + conjugates;
}

std::vector<state_space> real_parts(const iir_taps& taps)
{
    complex_taps denominator{ 1 };
    for (size_t lag = 1; lag < taps.feedback.size(); ++lag) {
        denominator.push_back(-taps.feedback[lag]);
    }
    // A complex denominator becomes real when both sides are multiplied by its conjugate.
    const complex_taps factor = is_real(denominator) ? complex_taps{ 1 } : denominator;
    const size_t order = real_order(taps);
    const auto [real, imaginary] = times_conjugate(taps.feedforward, factor, order);
    const exact_row poles = times_conjugate(denominator, factor, order).first;
    std::vector<state_space> parts{ realized(real, poles) };
    if (!is_real(taps.feedforward) || !is_real(denominator)) {
        parts.push_back(realized(imaginary, poles));
    }
    return parts;
}

} // namespace gr::cuda::dsp
