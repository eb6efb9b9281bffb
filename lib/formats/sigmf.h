// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/description.h"

#include <filesystem>
#include <string>

// SigMF's metadata, as text and back.
namespace gr::cuda::formats {

constexpr size_t most_metadata_bytes = 64 << 20;

struct sigmf_metadata {
    description described;
    std::string dataset; //!< a file's name, if it is not the usual one
    uint64_t trailing_bytes = 0;
    //! A frame, and the bytes before it that are no samples. In order.
    std::vector<std::pair<uint64_t, uint64_t>> headers;

    //! Where the samples are in a \p dataset, which may lie within an archive.
    std::vector<stretch> samples_in(stretch whole) const;
};

//! A refusal or a warning names the file as \p name.
sigmf_metadata parse_sigmf(const std::string& text, const std::string& name);

std::string sigmf_text(const description& recorded);

//! The other file of a pair, in the letter case of this one.
std::filesystem::path with_sigmf_extension(std::filesystem::path path,
                                           const char* extension);

} // namespace gr::cuda::formats
