// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/pointwise/transform.cuh"

// Its last lines list the kernels to build, which need the above.
#include "dsp/digital/bitwise.h"
