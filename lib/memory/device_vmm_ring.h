// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "memory/ring.h"
#include "runtime/scope_exit.h"
#include "runtime/unique_fd.h"

#include <cuda.h>

#include <array>

namespace gr::cuda {

//! The unit in which the current device maps memory.
size_t query_vmm_granularity_for_current_device();

//! One allocation on the current device, mapped twice. Needs the CUDA backend.
class device_vmm_ring final : public ring
{
public:
    explicit device_vmm_ring(size_t least_bytes);

    //! A new descriptor for the size() bytes, which Vulkan imports as OPAQUE_FD.
    unique_fd export_fd() const;

private:
    CUmemGenericAllocationHandle d_memory = 0;
    scope_exit d_reservation;
    scope_exit d_allocation;
    std::array<scope_exit, 2> d_mappings;
};

} // namespace gr::cuda
