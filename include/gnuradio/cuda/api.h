// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/attributes.h>

#define CUDA_API __GR_ATTR_EXPORT
