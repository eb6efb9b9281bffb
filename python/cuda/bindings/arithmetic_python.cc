// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"

#include <gnuradio/cuda/add_blk.h>
#include <gnuradio/cuda/add_const.h>
#include <gnuradio/cuda/add_const_v.h>
#include <gnuradio/cuda/argmax.h>
#include <gnuradio/cuda/conjugate_cc.h>
#include <gnuradio/cuda/divide.h>
#include <gnuradio/cuda/integrate.h>
#include <gnuradio/cuda/max_blk.h>
#include <gnuradio/cuda/moving_average.h>
#include <gnuradio/cuda/multiply.h>
#include <gnuradio/cuda/multiply_conjugate_cc.h>
#include <gnuradio/cuda/multiply_const.h>
#include <gnuradio/cuda/multiply_const_v.h>
#include <gnuradio/cuda/nlog10_ff.h>
#include <gnuradio/cuda/rotator_cc.h>
#include <gnuradio/cuda/sub.h>

namespace gr::cuda::bindings {
namespace {

template <class Block, class... More>
void bind_constant(py::module_& m,
                   const std::string& name,
                   const char* doc,
                   const More&... more)
{
    bind_block<Block>(m, name, doc, "k"_a, more...)
        .def("k", &Block::k)
        .def("set_k", &Block::set_k, "k"_a, without_gil());
}

} // namespace

void bind_arithmetic(py::module_& m)
{
    const auto vlen = "vlen"_a = 1;
    for_signed_types([&](auto value) {
        using T = decltype(value);
        const auto name = typed_name<T, T>;
        // The stock module has the names with a v too.
        m.attr(name("add_v").c_str()) =
            bind_block<add_blk<T>>(m, name("add_"), "out = in0 + in1 + ...", vlen);
        m.attr(name("multiply_v").c_str()) =
            bind_block<multiply<T>>(m, name("multiply_"), "out = in0 * in1 * ...", vlen);
        bind_block<sub<T>>(m, name("sub_"), "out = in0 - in1 - ...", vlen);
        bind_block<divide<T>>(m, name("divide_"), "out = in0 / in1 / ...", vlen);
        bind_constant<multiply_const<T>>(
            m, name("multiply_const_"), "out = in * k", vlen);
        bind_constant<multiply_const_v<T>>(
            m, name("multiply_const_v"), "out[i] = in[i] * k[i]");
    });
    for_all_types([&](auto value) {
        using T = decltype(value);
        bind_constant<add_const<T>>(m, typed_name<T, T>("add_const_"), "out = in + k");
        bind_constant<add_const_v<T>>(
            m, typed_name<T, T>("add_const_v"), "out[i] = in[i] + k[i]");
    });
    bind_block<conjugate_cc>(m, "conjugate_cc", "out = conj(in)");
    bind_block<multiply_conjugate_cc>(
        m, "multiply_conjugate_cc", "out = in0 * conj(in1)", vlen);
    bind_block<nlog10_ff>(m,
                          "nlog10_ff",
                          "out = n * log10(in) + k, with a finite floor.",
                          "n"_a = 1.0F,
                          vlen,
                          "k"_a = 0.0F);
    bind_block<rotator_cc>(m,
                           "rotator_cc",
                           "Multiplies by a tone of phase_inc radians a sample.",
                           "phase_inc"_a = 0.0,
                           "tag_inc_updates"_a = false)
        .def("set_phase_inc", &rotator_cc::set_phase_inc, "phase_inc"_a);
}

void bind_statistics(py::module_& m)
{
    for_signed_types([&](auto value) {
        using T = decltype(value);
        using average = moving_average<T>;
        bind_block<integrate<T>>(m,
                                 typed_name<T, T>("integrate_"),
                                 "The sum of every decim items.",
                                 "decim"_a,
                                 "vlen"_a = 1);
        bind_block<average>(m,
                            typed_name<T, T>("moving_average_"),
                            "The sum of the newest length items, times scale.",
                            "length"_a,
                            "scale"_a,
                            "max_iter"_a = 4096,
                            "vlen"_a = 1)
            .def("length", &average::length)
            .def("set_length", &average::set_length, "length"_a)
            .def("scale", &average::scale)
            .def("set_scale", &average::set_scale, "scale"_a)
            .def("set_length_and_scale",
                 &average::set_length_and_scale,
                 "length"_a,
                 "scale"_a);
    });
    for_types<int16_t, int32_t, float>([&](auto value) {
        using T = decltype(value);
        bind_block<max_blk<T>>(
            m,
            typed_name<T, T>("max_"),
            "The largest value on any input: of the vector, or at each index.",
            "vlen"_a,
            "vlen_out"_a = 1);
        bind_block<argmax<T>>(
            m,
            typed_name<T, int16_t>("argmax_"),
            "The index of the largest value, and the input that has it.",
            "vlen"_a);
    });
}

} // namespace gr::cuda::bindings
