// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <string>

// NVRTC is opened at the first use, since all but expressions can do without it.
namespace gr::cuda {

//! Names all that decides what a source compiles to, but for the source itself.
std::string nvrtc_identity(int architecture);

/*!
 * \p source may use all of the headers that lib/CMakeLists.txt lists for NVRTC. The
 * result is machine code, which any driver of this CUDA can load; or PTX for an \p
 * architecture, such as 90 for sm_90, that is newer than NVRTC.
 */
std::string compile_with_nvrtc(const std::string& source, int architecture);

} // namespace gr::cuda
