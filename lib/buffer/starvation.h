// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/block_thread.h"

namespace gr::cuda {

/*!
 * Whether nothing but \p input can be keeping \p thread's block from running. The caller
 * holds that buffer's mutex, so the others are only tried, and a busy one means false.
 */
bool only_lacks_input_from(block_thread& thread, const gr::buffer& input);

} // namespace gr::cuda
