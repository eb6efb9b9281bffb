// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/api.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>

// Each check returns its value, or throws std::invalid_argument that names the argument.
namespace gr::cuda {

//! Its own type lets Python raise it as the stock blocks' types too. C++ cannot: a class
//! with two standard bases would slip past `catch (const std::exception&)`.
class CUDA_API bad_argument : public std::invalid_argument
{
public:
    using std::invalid_argument::invalid_argument;
};

inline void require(bool holds, const std::string& complaint)
{
    if (!holds) {
        throw bad_argument(complaint);
    }
}

inline unsigned
within(const char* argument, int64_t value, int64_t least, int64_t most = INT_MAX)
{
    require(value >= least && value <= most,
            std::string(argument) + " must be from " + std::to_string(least) + " to " +
                std::to_string(most) + ", not " + std::to_string(value));
    return static_cast<unsigned>(value);
}

//! A number of things of \p size bytes, which one call must be able to hold.
inline unsigned count_of(const char* argument, int64_t count, size_t size)
{
    return within(argument, count, 1, static_cast<int64_t>(INT_MAX / size));
}

template <class Real>
Real finite_value(const char* argument, Real value)
{
    require(std::isfinite(value), std::string(argument) + " must be finite");
    return value;
}

inline double positive(const char* argument, double value)
{
    require(finite_value(argument, value) > 0,
            std::string(argument) + " must be above 0");
    return value;
}

inline float not_negative(const char* argument, float value)
{
    require(finite_value(argument, value) >= 0,
            std::string(argument) + " must not be negative");
    return value;
}

inline float fraction(const char* argument, float value)
{
    require(value >= 0 && value <= 1, std::string(argument) + " must be from 0 to 1");
    return value;
}

//! For what a stock twin takes any value of, 0 and infinity too.
template <class Real>
Real not_nan(const char* argument, Real value)
{
    require(!std::isnan(value), std::string(argument) + " must not be NaN");
    return value;
}

} // namespace gr::cuda
