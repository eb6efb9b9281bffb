// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/transform.cuh"

namespace gr::cuda::dsp {

template void
transform(const multiply_by_complex&, const float2*, float2*, size_t, cudaStream_t);
template void
transform(const magnitude_squared&, const float2*, float*, size_t, cudaStream_t);
template void
transform(const offset_bytes_to_complex&, const uchar2*, float2*, size_t, cudaStream_t);

} // namespace gr::cuda::dsp
