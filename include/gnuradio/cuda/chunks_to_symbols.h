// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Gives, for each input value n, the \p D entries of the table from n * \p D on.
 *
 * A value that the table does not cover gives zeros. A message to `set_symbol_table`
 * replaces the table, and so does a tag of that name, on all ports from its item on.
 */
template <class In, class Out>
class CUDA_API chunks_to_symbols : public sync_interpolator
{
public:
    using sptr = std::shared_ptr<chunks_to_symbols>;

    static sptr make(const std::vector<Out>& symbol_table, unsigned D = 1);

    virtual unsigned D() const = 0;
    virtual std::vector<Out> symbol_table() const = 0;
    virtual void set_symbol_table(const std::vector<Out>& symbol_table) = 0;

protected:
    using device_block::device_block;
};

using chunks_to_symbols_bf = chunks_to_symbols<std::uint8_t, float>;
using chunks_to_symbols_bc = chunks_to_symbols<std::uint8_t, gr_complex>;
using chunks_to_symbols_sf = chunks_to_symbols<std::int16_t, float>;
using chunks_to_symbols_sc = chunks_to_symbols<std::int16_t, gr_complex>;
using chunks_to_symbols_if = chunks_to_symbols<std::int32_t, float>;
using chunks_to_symbols_ic = chunks_to_symbols<std::int32_t, gr_complex>;

} // namespace gr::cuda
