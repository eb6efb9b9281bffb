// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/numbers.h"
#include "dsp/common/phase.h"

namespace gr::cuda::dsp {

struct fir_shape {
    unsigned interpolation = 1;
    unsigned decimation = 1;
    unsigned channels = 1;

    //! By how many items the window of \p output is later than that of output 0.
    __host__ __device__ unsigned start_of(uint64_t output) const
    {
        return output * decimation / interpolation;
    }
};

//! What a port holds, if not the filter's own samples. It is converted on the way.
enum class stored_as { samples, floats, shorts };

template <class Sample, class Load, class Store>
struct fused_fir_call;

template <class Sample>
struct fir_call {
    filter_input<Sample> in;
    Sample* out;
    unsigned outputs;
    unsigned first_phase; //!< the first output's number, modulo the interpolation
    stored_as input = stored_as::samples;  //!< only a complex filter converts it
    stored_as output = stored_as::samples; //!< only a real one does, to shorts
    bool mixes = false;                    //!< as a translating filter does
    phase_ramp mixer{};                    //!< by the index in in.items

    __host__ __device__ void store(unsigned index, Sample value) const
    {
        if constexpr (!std::is_class_v<Sample>) {
            if (output == stored_as::shorts) {
                reinterpret_cast<int16_t*>(out)[index] = saturated<int16_t>(value);
                return;
            }
        }
        out[index] = value;
    }

    template <class Load, class Store>
    __device__ fused_fir_call<Sample, Load, Store> through(const Load& input_port,
                                                           const Store& output_port) const
    {
        return { *this, input_port, output_port };
    }
};

//! Of one channel, with no conversion.
template <class Sample, class Load, class Store>
struct fused_fir_call : fir_call<Sample> {
    Load input_port;
    Store output_port;

    __device__ void store(unsigned index, Sample value) const
    {
        output_port(index, value);
    }
};

//! How many outputs a thread of the direct form makes, and how many taps it takes at
//! once. An odd number spreads a warp over the banks of shared memory.
constexpr unsigned direct_run = 9;

} // namespace gr::cuda::dsp
