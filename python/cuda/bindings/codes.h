// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "block_binding.h"

namespace gr::cuda::bindings {

//! The codes, which are no blocks, and the blocks that _codes.py wraps.
void bind_coders(py::module_& m);

} // namespace gr::cuda::bindings
