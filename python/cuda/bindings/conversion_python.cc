// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"

#include <gnuradio/cuda/char_to_float.h>
#include <gnuradio/cuda/char_to_short.h>
#include <gnuradio/cuda/complex_to_arg.h>
#include <gnuradio/cuda/complex_to_float.h>
#include <gnuradio/cuda/complex_to_imag.h>
#include <gnuradio/cuda/complex_to_interleaved_char.h>
#include <gnuradio/cuda/complex_to_interleaved_short.h>
#include <gnuradio/cuda/complex_to_mag.h>
#include <gnuradio/cuda/complex_to_mag_squared.h>
#include <gnuradio/cuda/complex_to_magphase.h>
#include <gnuradio/cuda/complex_to_real.h>
#include <gnuradio/cuda/float_to_char.h>
#include <gnuradio/cuda/float_to_complex.h>
#include <gnuradio/cuda/float_to_int.h>
#include <gnuradio/cuda/float_to_short.h>
#include <gnuradio/cuda/float_to_uchar.h>
#include <gnuradio/cuda/int_to_float.h>
#include <gnuradio/cuda/interleaved_char_to_complex.h>
#include <gnuradio/cuda/interleaved_short_to_complex.h>
#include <gnuradio/cuda/interleaved_uchar_to_complex.h>
#include <gnuradio/cuda/magphase_to_complex.h>
#include <gnuradio/cuda/short_to_char.h>
#include <gnuradio/cuda/short_to_float.h>
#include <gnuradio/cuda/uchar_to_float.h>

namespace gr::cuda::bindings {
namespace {

template <class Block, class... More>
auto bind_scaling(py::module_& m, const char* name, const char* doc, const More&... more)
{
    return bind_block<Block>(m, name, doc, "vlen"_a = 1, "scale"_a = 1.0F, more...)
        .def("scale", &Block::scale)
        .def("set_scale", &Block::set_scale, "scale"_a);
}

template <class Block, class... Flags>
auto bind_interleaved(py::module_& m,
                      const char* name,
                      const char* doc,
                      const Flags&... flags)
{
    return bind_block<Block>(m, name, doc, flags..., "scale_factor"_a = 1.0F)
        .def("set_scale_factor", &Block::set_scale_factor, "new_value"_a);
}

} // namespace

void bind_conversion(py::module_& m)
{
    const char* divides = "out = in / scale";
    bind_scaling<char_to_float>(m, "char_to_float", divides);
    bind_scaling<short_to_float>(m, "short_to_float", divides);
    bind_scaling<int_to_float>(m, "int_to_float", divides);
    bind_block<uchar_to_float>(m, "uchar_to_float", "out = in");

    const char* rounds = "out = in * scale, rounded and saturated.";
    bind_scaling<float_to_char>(m, "float_to_char", rounds);
    bind_scaling<float_to_short>(m, "float_to_short", rounds);
    bind_scaling<float_to_int>(m, "float_to_int", rounds);
    bind_scaling<float_to_uchar>(m,
                                 "float_to_uchar",
                                 "out = in * scale + bias, rounded and saturated.",
                                 "bias"_a = 0.0F)
        .def("bias", &float_to_uchar::bias)
        .def("set_bias", &float_to_uchar::set_bias, "bias"_a);

    const auto vlen = "vlen"_a = 1;
    bind_block<char_to_short>(m, "char_to_short", "out = in * 256", vlen);
    bind_block<short_to_char>(m, "short_to_char", "out = in // 256", vlen);
    bind_block<float_to_complex>(m, "float_to_complex", "out = in0 + 1j * in1", vlen);
    bind_block<magphase_to_complex>(
        m, "magphase_to_complex", "out = in0 * exp(1j * in1)", vlen);
    bind_block<complex_to_float>(
        m, "complex_to_float", "The real and imaginary parts.", vlen);
    bind_block<complex_to_real>(m, "complex_to_real", "The real part.", vlen);
    bind_block<complex_to_imag>(m, "complex_to_imag", "The imaginary part.", vlen);
    bind_block<complex_to_mag>(m, "complex_to_mag", "out = |in|", vlen);
    bind_block<complex_to_mag_squared>(m, "complex_to_mag_squared", "out = |in|²", vlen);
    bind_block<complex_to_arg>(m, "complex_to_arg", "The angle, in radians.", vlen);
    bind_block<complex_to_magphase>(
        m, "complex_to_magphase", "The magnitude and the angle.", vlen);

    const char* pairs = "I and Q in turn, times scale_factor, rounded and saturated.";
    bind_interleaved<complex_to_interleaved_char>(
        m, "complex_to_interleaved_char", pairs, "vector"_a = false);
    bind_interleaved<complex_to_interleaved_short>(
        m, "complex_to_interleaved_short", pairs, "vector"_a = false);

    const auto vector_input = "vector_input"_a = false;
    bind_interleaved<interleaved_char_to_complex>(
        m,
        "interleaved_char_to_complex",
        "Signed I and Q bytes, over scale_factor.",
        vector_input);
    bind_interleaved<interleaved_uchar_to_complex>(
        m,
        "interleaved_uchar_to_complex",
        "Unsigned I and Q bytes to (byte - 127.5) / scale_factor.",
        vector_input);
    bind_interleaved<interleaved_short_to_complex>(m,
                                                   "interleaved_short_to_complex",
                                                   "16-bit I and Q, over scale_factor.",
                                                   vector_input,
                                                   "swap"_a = false)
        .def("set_swap", &interleaved_short_to_complex::set_swap, "swap"_a);
}

} // namespace gr::cuda::bindings
