// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"

#include <gnuradio/sync_block.h>

#include <string_view>

namespace gr::cuda {

//! For benchmarks: a source that fills each of its rings with copies of \p pattern once,
//! and from then on costs nothing.
std::shared_ptr<gr::sync_block>
resident_source(side where, int item_size, std::string_view pattern);

} // namespace gr::cuda
