// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <exception>
#include <string>

namespace gr::cuda {

/*!
 * Logs that a running block failed and keeps the first failure for check_errors().
 * A device fault reaches every block, so only its first report counts.
 */
void report_failure(const std::string& block_name, const std::exception& cause);

//! How many failures have been reported in this process.
uint64_t failure_count();

} // namespace gr::cuda
