// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Each output is the sum of the inputs, weighted by its row of \p A.
template <class T>
class CUDA_API multiply_matrix : public sync_block
{
public:
    using sptr = std::shared_ptr<multiply_matrix>;

    using matrix = std::vector<std::vector<T>>;

    static constexpr const char* MSG_PORT_NAME_SET_A = "set_A";

    //! With TPP_CUSTOM, an input's tags go to the outputs in which it has a weight.
    static sptr make(const matrix& A,
                     tag_propagation_policy_t tag_propagation_policy = TPP_ALL_TO_ALL);

    virtual matrix get_A() const = 0;
    //! False, and no change, unless \p new_A has the same shape.
    virtual bool set_A(const matrix& new_A) = 0;

protected:
    using device_block::device_block;
};

using multiply_matrix_ff = multiply_matrix<float>;
using multiply_matrix_cc = multiply_matrix<gr_complex>;

} // namespace gr::cuda
