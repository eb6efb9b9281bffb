// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/unroll.h"
#include "dsp/loops/clock_loop.h"

namespace gr::cuda::dsp {

enum class detector_kind {
    mueller_muller,
    modified_mueller_muller,
    zero_crossing,
    gardner,
    early_late,
    generalized_msk,
    gaussian_msk,
    signal_times_slope,
    sign_times_slope,
};
constexpr int detector_kinds = static_cast<int>(detector_kind::sign_times_slope) + 1;

__host__ __device__ constexpr bool decides(detector_kind kind)
{
    return kind <= detector_kind::zero_crossing;
}

__host__ __device__ constexpr bool needs_slope(detector_kind kind)
{
    return kind >= detector_kind::signal_times_slope;
}

__host__ __device__ constexpr int inputs_per_symbol(detector_kind kind)
{
    return kind <= detector_kind::modified_mueller_muller || needs_slope(kind) ? 1
           : kind == detector_kind::generalized_msk                            ? 4
                                                                               : 2;
}

//! Says how early a symbol clock is, from the samples that it has taken.
template <class Value>
struct timing_detector {
    static constexpr bool is_complex = std::is_class_v<Value>;

    //! The newest first.
    struct samples {
        Value x[8];
        Value decision[3];
    };

    detector_kind kind;
    const float2* points; //!< of the constellation, on the device
    unsigned point_count;

    __host__ __device__ void take(samples& seen, Value x) const
    {
        push(seen.x, x, kind == detector_kind::generalized_msk ? 8 : 4);
        if (decides(kind)) {
            push(seen.decision, nearest_point(x));
        }
    }

    //! \p extra is the slope, or for early_late the next input.
    __host__ __device__ float error(const samples& seen, Value extra) const
    {
        const Value* x = seen.x;
        const Value* d = seen.decision;
        constexpr float per_part = is_complex ? 0.5F : 1;
        switch (kind) {
        case detector_kind::mueller_muller:
            return dot(d[1], x[0]) - dot(d[0], x[1]);
        case detector_kind::modified_mueller_muller:
            return clipped((dot(minus(x[0], x[2]), d[1]) - dot(minus(d[0], d[2]), x[1])) *
                               (is_complex ? 1 : 0.5F),
                           1);
        case detector_kind::zero_crossing:
            return dot(minus(d[2], d[0]), x[1]);
        case detector_kind::gardner:
            return dot(minus(x[2], x[0]), x[1]);
        case detector_kind::early_late:
            return dot(minus(extra, x[1]), x[0]);
        case detector_kind::generalized_msk:
            return clipped(likeness(x[1], x[5]) - likeness(x[3], x[7]), 3);
        case detector_kind::gaussian_msk:
            return clipped(likeness(x[1], x[3]) - likeness(x[0], x[2]), 3);
        case detector_kind::signal_times_slope:
            return dot(x[0], extra) * per_part;
        case detector_kind::sign_times_slope:
            return dot(signs_of(x[0]), extra) * per_part;
        }
        return 0;
    }

    __host__ __device__ static Value signs_of(Value x)
    {
        if constexpr (is_complex) {
            return { x.x < 0 ? -1.0F : 1.0F, x.y < 0 ? -1.0F : 1.0F };
        } else {
            return x < 0 ? -1.0F : 1.0F;
        }
    }

private:
    //! Of the squares, which have lost MSK's data.
    __host__ __device__ static float likeness(Value a, Value b)
    {
        return dot(times(a, a), times(b, b));
    }

    __host__ __device__ Value nearest_point(Value x) const
    {
        float2 z{};
        if constexpr (is_complex) {
            z = x;
        } else {
            z.x = x;
        }
        float2 nearest = points[0];
        GR_CUDA_NO_UNROLL
        for (unsigned index = 1; index < point_count; ++index) {
            // Comparing two distances would lose a faint sample in their rounding.
            const float2 point = points[index];
            if (2 * dot(z, minus(point, nearest)) > power_of(point) - power_of(nearest)) {
                nearest = point;
            }
        }
        if constexpr (is_complex) {
            return nearest;
        } else {
            return nearest.x;
        }
    }
};

} // namespace gr::cuda::dsp
