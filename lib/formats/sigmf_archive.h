// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/input_file.h"
#include "formats/sigmf.h"

namespace gr::cuda::formats {

struct archived_recording {
    sigmf_metadata metadata;
    stretch dataset; //!< which is read in place
};

//! Finds the one recording in a `.sigmf` file.
archived_recording read_sigmf_archive(input_file& file);

//! The metadata that fills \p part of \p file, if that is within the limit.
sigmf_metadata read_sigmf(input_file& file, stretch part);

} // namespace gr::cuda::formats
