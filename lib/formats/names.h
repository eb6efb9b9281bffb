// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/io/sample_format.h"

#include <filesystem>
#include <optional>
#include <string>

// What the names of formats and of files say. Letter case never counts.
namespace gr::cuda::formats {

//! Takes SigMF's datatypes, and the names and extensions that other programs use.
std::optional<dsp::sample_format> format_named(const std::string& name);

//! Likewise, for an argument called `format`. It throws if the name is unknown.
dsp::sample_format required_format(const std::string& name);

//! The refusal of a file whose name gives no format.
std::string unknown_format_of(const std::filesystem::path& path);

//! Such as "ci16_le".
std::string sigmf_datatype(const dsp::sample_format& format);

//! In lower case, with no dot.
std::string extension_of(const std::filesystem::path& path);

//! What rtl_433, Gqrx, SDR#, HDSDR, SDR++ and KiwiSDR put in a file's name.
struct name_facts {
    std::optional<dsp::sample_format> format;
    std::optional<double> rate;
    std::optional<double> center;
};

name_facts facts_in_name(const std::filesystem::path& path);

} // namespace gr::cuda::formats
