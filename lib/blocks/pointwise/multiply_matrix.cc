// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/multiply_matrix.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/values.h"
#include "buffer/messages.h"
#include "buffer/ports.h"
#include "dsp/arrays/beam_weights.h"
#include "dsp/pointwise/matrix_product.h"

namespace gr::cuda {
namespace {

std::vector<pmt::pmt_t> elements_of(const pmt::pmt_t& sequence)
{
    std::vector<pmt::pmt_t> elements(pmt::length(sequence));
    for (size_t index = 0; index < elements.size(); ++index) {
        elements[index] =
            pmt::is_f32vector(sequence)   ? pmt::mp(pmt::f32vector_ref(sequence, index))
            : pmt::is_c32vector(sequence) ? pmt::mp(pmt::c32vector_ref(sequence, index))
            : pmt::is_tuple(sequence)     ? pmt::tuple_ref(sequence, index)
                                          : pmt::vector_ref(sequence, index);
    }
    return elements;
}

template <class T>
class multiply_matrix_impl final : public fixed_rate_block<multiply_matrix<T>>
{
    using matrix = typename multiply_matrix<T>::matrix;

public:
    multiply_matrix_impl(const matrix& A, int rows, int columns)
        : fixed_rate_block<multiply_matrix<T>>(typed_name<T, T>("cuda_multiply_matrix_"),
                                               ports(columns, columns, sizeof(T)),
                                               ports(rows, rows, sizeof(T))),
          d_matrix(A)
    {
        require(has_shape(A), "A must have rows of equal length");
        on_message(*this, this->MSG_PORT_NAME_SET_A, [this](const pmt::pmt_t& message) {
            require(set_A(matrix_of(message)), "A must keep its shape");
        });
    }

    matrix get_A() const override { return d_matrix.get(); }

    bool set_A(const matrix& new_A) override
    {
        if (!has_shape(new_A)) {
            module_log().error("{} ignores a matrix of another shape", this->alias());
            return false;
        }
        d_matrix.with([&](matrix& now) { now = new_A; });
        return true;
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, sizeof(T));
        const matrix now = d_matrix.get();
        if (std::max(call.inputs.size(), call.outputs.size()) >
                dsp::largest_matrix_square &&
            call.inputs.size() <= dsp::most_kernel_inputs) {
            multiply_as_beams(now, call, count);
        } else {
            multiply_in_squares(now, call, count);
        }
        if (this->tag_propagation_policy() == gr::block::TPP_CUSTOM) {
            pass_tags_by_weight(now, count);
        }
        return count;
    }

private:
    static void multiply_in_squares(const matrix& A, const work_call& call, int count)
    {
        std::vector<std::vector<on_device_t<T>>> weights;
        for (const auto& row : A) {
            weights.push_back(to_device(row));
        }
        const size_t bytes =
            (call.inputs.size() + call.outputs.size()) * count * sizeof(T);
        dsp::multiply_by_matrix(weights,
                                list_of(call.inputs),
                                list_of(call.outputs),
                                count,
                                call.overlapping_stream(bytes));
    }

    void multiply_as_beams(const matrix& A, const work_call& call, int count)
    {
        if (A != d_uploaded) {
            std::vector<T> weights;
            for (const auto& row : A) {
                weights.insert(weights.end(), row.begin(), row.end());
            }
            d_beams.set(to_device(weights), call.stream);
            d_uploaded = A;
        }
        d_beams.apply(list_of(call.inputs), list_of(call.outputs), count, call.stream);
    }

    static matrix matrix_of(const pmt::pmt_t& message)
    {
        matrix rows;
        for (const pmt::pmt_t& row : elements_of(message)) {
            rows.emplace_back();
            for (const pmt::pmt_t& weight : elements_of(row)) {
                if constexpr (std::is_class_v<T>) {
                    rows.back().emplace_back(pmt::to_complex(weight));
                } else {
                    rows.back().push_back(pmt::to_float(weight));
                }
            }
        }
        return rows;
    }

    bool has_shape(const matrix& A) const
    {
        const size_t rows = this->output_signature()->max_streams();
        const size_t columns = this->input_signature()->max_streams();
        return A.size() == rows && std::all_of(A.begin(), A.end(), [&](const auto& row) {
                   return row.size() == columns;
               });
    }

    void pass_tags_by_weight(const matrix& A, int count)
    {
        std::vector<tag_t> tags;
        for (unsigned column = 0; column < A[0].size(); ++column) {
            this->get_tags_in_window(tags, column, 0, count);
            for (const tag_t& tag : tags) {
                for (unsigned row = 0; row < A.size(); ++row) {
                    if (A[row][column] != T{}) {
                        this->add_item_tag(row, tag);
                    }
                }
            }
        }
    }

    guarded<matrix> d_matrix;
    matrix d_uploaded;
    dsp::beam_weights<on_device_t<T>> d_beams{ 1 };
};

} // namespace

template <class T>
typename multiply_matrix<T>::sptr
multiply_matrix<T>::make(const matrix& A, tag_propagation_policy_t tag_propagation_policy)
{
    require(!A.empty() && !A[0].empty(), "A must have a row and a column");
    require(tag_propagation_policy != TPP_ONE_TO_ONE || A.size() == A[0].size(),
            "tag_propagation_policy can be one to one only for a square matrix");
    auto block =
        gnuradio::make_block_sptr<multiply_matrix_impl<T>>(A, A.size(), A[0].size());
    block->set_tag_propagation_policy(tag_propagation_policy);
    return block;
}

template class multiply_matrix<float>;
template class multiply_matrix<gr_complex>;

} // namespace gr::cuda
