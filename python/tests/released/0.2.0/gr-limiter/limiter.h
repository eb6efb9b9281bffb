// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sync_block.h>

//! Two forms of one block: it scales each sample that exceeds \p level down to it.
namespace gr::limiter {

std::shared_ptr<gr::sync_block> on_base(float level);
std::shared_ptr<gr::sync_block> with_helpers(float level);

} // namespace gr::limiter
