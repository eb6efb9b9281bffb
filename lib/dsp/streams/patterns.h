// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

#include <vector>

// Moves items by a pattern that repeats. A call moves fewer than 2^31 bytes on each port.
namespace gr::cuda::dsp {

//! One port's turn in each round of a merged stream. All is in bytes.
struct turn {
    const void* port; //!< where the first round's are. Splitting writes there.
    size_t size;      //!< above 0
    size_t step;      //!< from one round's to the next's, in the port
};

enum class turn_direction { merge, split };

//! Moves the first \p bytes of \p merged, whose rounds consist of the \p turns.
void move_turns(turn_direction direction,
                const std::vector<turn>& turns,
                const void* merged,
                size_t bytes,
                cudaStream_t stream);

struct alignas(8) element_source {
    unsigned port;
    unsigned element;
};

//! Fills \p count vectors of \p length elements, each from the vectors of the inputs.
struct vector_gathering {
    const element_source* sources; //!< on the device, one for each element
    unsigned length;
    size_t element_size;
    input_list inputs;
    const size_t* input_lengths;

    void run(void* out, unsigned count, cudaStream_t stream) const;
};

} // namespace gr::cuda::dsp
