// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gr::cuda::bench {

constexpr double giga = 1e9;

//! One figure, beside the ceiling or peer that was measured in the same run.
struct row {
    std::string name;
    double value;
    std::string unit;
    std::optional<double> reference;
    std::string reference_name;
};

using rows = std::vector<row>;

//! From a script's list of name, rate, reference and its name, with rates in \p unit.
rows rows_from(const nlohmann::json& rates, double per_unit, const std::string& unit);

//! Each runs flowgraphs for about \p seconds a figure.
rows link_rows(double seconds);
rows stock_ends_rows(double seconds);
rows chain_rows(double seconds);
rows fusion_rows(double seconds);
rows report_rows(double seconds);
rows latency_rows(double seconds);
rows idle_load_rows(double seconds);
rows gain_delay_rows(double seconds);
rows startup_rows(double seconds);
rows family_rows(const std::string& family, double seconds); //!< of grc/catalog/
rows packet_rows(double seconds);
rows receiver_rows(double seconds);
rows array_rows(double seconds);
rows script_rows(double seconds); //!< stock flowgraphs, in gr_cuda_run
rows file_rows(double seconds);
rows network_rows(double seconds);
rows cub_rows(double seconds);
rows dsp_rows(double seconds);
rows stock_dsp_rows(double seconds);
rows cupy_rows(double seconds);
rows fm_band_rows(double seconds);
rows python_rows(double seconds);
rows expression_rows(double seconds);
rows shape_rows(double seconds);
rows pi_rows(double seconds);
rows display_rows(double seconds);

//! Steps a second of a bare loop. \p drain waits for the steps queued so far.
double bare_rate(const std::function<void()>& step,
                 const std::function<void()>& drain,
                 double seconds);

//! The bytes a second that a pass over device memory reads and writes: the better of a
//! copy and the gain's kernel.
double bare_memory_bytes(double seconds);
double bare_upload_bytes(double seconds);

} // namespace gr::cuda::bench
