// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

#include <map>
#include <string>
#include <vector>

namespace gr::cuda {

/*!
 * \brief Applies a formula to each value of its inputs, in one kernel.
 *
 * The formula names the inputs in0, in1 and so on: `10 * log10(norm(in0) + floor)`.
 * A pair or a dict on the message port `set` changes parameters.
 */
class CUDA_API expression : public sync_block
{
public:
    using sptr = std::shared_ptr<expression>;

    enum class type { complex64, float32, int32, int16, int8, uint8 };

    //! A parameter stays real or complex, as its first value is.
    struct number {
        number(double real) : value(static_cast<float>(real)), is_complex(false) {}
        number(gr_complex complex) : value(complex), is_complex(true) {}

        gr_complex value;
        bool is_complex;
    };
    using numbers = std::map<std::string, number>;

    /*!
     * \throws std::invalid_argument that points at a mistake in \p formula, and otherwise
     * gr::cuda::error if the CUDA backend finds no NVRTC.
     */
    static sptr make(const std::string& formula,
                     const std::vector<type>& in_types,
                     type out_type,
                     const numbers& parameters = {},
                     size_t vlen = 1);

    //! The changes take effect between the same two items. A refusal changes nothing.
    virtual void set_parameters(const numbers& changes) = 0;
    void set_parameter(const std::string& name, number value)
    {
        set_parameters({ { name, value } });
    }
    virtual numbers parameters() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
