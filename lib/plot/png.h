// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/image.h>

#include <string>

namespace gr::cuda::plot {

void write_png(const image& picture, const std::string& path);

//! Throws what write_png() would, for a path that cannot be written. Changes nothing.
void require_writable(const std::string& path);

} // namespace gr::cuda::plot
