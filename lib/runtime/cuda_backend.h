// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/backend_api.h"

#include <memory>

namespace gr::cuda {

std::unique_ptr<backend_api> make_cuda_backend(int device);

} // namespace gr::cuda
