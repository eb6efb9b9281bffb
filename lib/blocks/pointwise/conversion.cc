// SPDX-License-Identifier: GPL-3.0-or-later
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
#include <gnuradio/cuda/correctiq_swapiq.h>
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

#include "blocks/pointwise/pointwise_block.h"
#include "buffer/ports.h"
#include "dsp/pointwise/conversion.h"

namespace gr::cuda {
namespace {

template <class Interface, class Op>
class scaling_impl : public pointwise_block<Interface, Op>
{
public:
    scaling_impl(const std::string& name, size_t vlen, float scale)
        : pointwise_block<Interface, Op>(name, { not_nan("scale", scale) }, vlen)
    {
    }

    float scale() const override { return this->d_op.get().scale; }
    void set_scale(float scale) override
    {
        this->d_op.set(&Op::scale, not_nan("scale", scale));
    }
};

template <class Interface, class Integer>
using to_float_impl = scaling_impl<Interface, dsp::integer_to_float<Integer>>;

template <class Interface, class Integer>
using from_float_impl = scaling_impl<Interface, dsp::float_to_integer<Integer>>;

class float_to_uchar_impl final : public from_float_impl<float_to_uchar, uint8_t>
{
public:
    float_to_uchar_impl(size_t vlen, float scale, float bias)
        : scaling_impl("float_to_uchar", vlen, scale)
    {
        set_bias(bias);
    }

    float bias() const override { return d_op.get().bias; }
    void set_bias(float bias) override
    {
        d_op.set(&dsp::float_to_integer<uint8_t>::bias, not_nan("bias", bias));
    }
};

template <class Interface, class Op>
class interleaved_impl : public pointwise_block<Interface, Op>
{
    static constexpr items_per_value in_turn = std::is_same_v<typename Op::input, float2>
                                                   ? items_per_value{ 1, 2 }
                                                   : items_per_value{ 2, 1 };

public:
    //! \p as_pairs makes I and Q one item.
    interleaved_impl(const std::string& name, bool as_pairs, float scale_factor)
        : pointwise_block<Interface, Op>(Op{ not_nan("scale_factor", scale_factor) },
                                         name,
                                         as_pairs ? items_per_value{} : in_turn,
                                         as_pairs ? 1 : 2)
    {
    }

    void set_scale_factor(float new_value) override
    {
        this->d_op.set(&Op::scale, not_nan("scale_factor", new_value));
    }
};

class interleaved_short_to_complex_impl final
    : public interleaved_impl<interleaved_short_to_complex, dsp::pair_to_complex<int16_t>>
{
public:
    interleaved_short_to_complex_impl(bool vector_input, bool swap, float scale_factor)
        : interleaved_impl("interleaved_short_to_complex", vector_input, scale_factor)
    {
        set_swap(swap);
    }

    void set_swap(bool swap) override
    {
        d_op.set(&dsp::pair_to_complex<int16_t>::swap, swap);
    }
};

template <class Pair, int Items>
swap_iq::sptr make_swap(int datasize)
{
    within("datasize", datasize, sizeof(Pair) / Items, sizeof(Pair) / Items);
    return gnuradio::make_block_sptr<pointwise_block<swap_iq, dsp::swapped<Pair>>>(
        dsp::swapped<Pair>{}, "swap_iq", items_per_value{ Items, Items });
}

} // namespace

char_to_float::sptr char_to_float::make(size_t vlen, float scale)
{
    return gnuradio::make_block_sptr<to_float_impl<char_to_float, int8_t>>(
        "char_to_float", vlen, scale);
}

short_to_float::sptr short_to_float::make(size_t vlen, float scale)
{
    return gnuradio::make_block_sptr<to_float_impl<short_to_float, int16_t>>(
        "short_to_float", vlen, scale);
}

int_to_float::sptr int_to_float::make(size_t vlen, float scale)
{
    return gnuradio::make_block_sptr<to_float_impl<int_to_float, int32_t>>(
        "int_to_float", vlen, scale);
}

uchar_to_float::sptr uchar_to_float::make()
{
    return make_pointwise<uchar_to_float>(
        "uchar_to_float", dsp::integer_to_float<uint8_t>{}, 1);
}

float_to_char::sptr float_to_char::make(size_t vlen, float scale)
{
    return gnuradio::make_block_sptr<from_float_impl<float_to_char, int8_t>>(
        "float_to_char", vlen, scale);
}

float_to_short::sptr float_to_short::make(size_t vlen, float scale)
{
    return gnuradio::make_block_sptr<from_float_impl<float_to_short, int16_t>>(
        "float_to_short", vlen, scale);
}

float_to_int::sptr float_to_int::make(size_t vlen, float scale)
{
    return gnuradio::make_block_sptr<from_float_impl<float_to_int, int32_t>>(
        "float_to_int", vlen, scale);
}

float_to_uchar::sptr float_to_uchar::make(size_t vlen, float scale, float bias)
{
    return gnuradio::make_block_sptr<float_to_uchar_impl>(vlen, scale, bias);
}

complex_to_interleaved_char::sptr complex_to_interleaved_char::make(bool vector,
                                                                    float scale_factor)
{
    return gnuradio::make_block_sptr<
        interleaved_impl<complex_to_interleaved_char, dsp::complex_to_pair<int8_t>>>(
        "complex_to_interleaved_char", vector, scale_factor);
}

complex_to_interleaved_short::sptr complex_to_interleaved_short::make(bool vector,
                                                                      float scale_factor)
{
    return gnuradio::make_block_sptr<
        interleaved_impl<complex_to_interleaved_short, dsp::complex_to_pair<int16_t>>>(
        "complex_to_interleaved_short", vector, scale_factor);
}

interleaved_char_to_complex::sptr interleaved_char_to_complex::make(bool vector_input,
                                                                    float scale_factor)
{
    return gnuradio::make_block_sptr<
        interleaved_impl<interleaved_char_to_complex, dsp::pair_to_complex<int8_t>>>(
        "interleaved_char_to_complex", vector_input, scale_factor);
}

interleaved_uchar_to_complex::sptr interleaved_uchar_to_complex::make(bool vector_input,
                                                                      float scale_factor)
{
    return gnuradio::make_block_sptr<
        interleaved_impl<interleaved_uchar_to_complex, dsp::pair_to_complex<uint8_t>>>(
        "interleaved_uchar_to_complex", vector_input, scale_factor);
}

interleaved_short_to_complex::sptr
interleaved_short_to_complex::make(bool vector_input, bool swap, float scale_factor)
{
    return gnuradio::make_block_sptr<interleaved_short_to_complex_impl>(
        vector_input, swap, scale_factor);
}

swap_iq::sptr swap_iq::make(int datatype, int datasize)
{
    within("datatype", datatype, 1, 3);
    return datatype == 1   ? make_swap<float2, 1>(datasize)
           : datatype == 2 ? make_swap<dsp::iq_pair<int16_t>, 2>(datasize)
                           : make_swap<dsp::iq_pair<int8_t>, 2>(datasize);
}

char_to_short::sptr char_to_short::make(size_t vlen)
{
    return make_pointwise<char_to_short>("char_to_short", dsp::byte_to_high_byte{}, vlen);
}

short_to_char::sptr short_to_char::make(size_t vlen)
{
    return make_pointwise<short_to_char>("short_to_char", dsp::high_byte{}, vlen);
}

float_to_complex::sptr float_to_complex::make(size_t vlen)
{
    return make_pointwise<float_to_complex>(
        "float_to_complex", dsp::from_parts{}, vlen, { 1, 2 });
}

magphase_to_complex::sptr magphase_to_complex::make(size_t vlen)
{
    return make_pointwise<magphase_to_complex>(
        "magphase_to_complex", dsp::from_polar{}, vlen, { 2, 2 });
}

complex_to_float::sptr complex_to_float::make(size_t vlen)
{
    return make_pointwise<complex_to_float>(
        "complex_to_float", dsp::parts{}, vlen, { 1, 1, 1, 2 });
}

complex_to_real::sptr complex_to_real::make(size_t vlen)
{
    return make_pointwise<complex_to_real>("complex_to_real", dsp::parts{}, vlen);
}

complex_to_imag::sptr complex_to_imag::make(size_t vlen)
{
    return make_pointwise<complex_to_imag>(
        "complex_to_imag", dsp::imaginary_part{}, vlen);
}

complex_to_mag::sptr complex_to_mag::make(size_t vlen)
{
    return make_pointwise<complex_to_mag>("complex_to_mag", dsp::polar{}, vlen);
}

complex_to_mag_squared::sptr complex_to_mag_squared::make(size_t vlen)
{
    return make_pointwise<complex_to_mag_squared>(
        "complex_to_mag_squared", dsp::magnitude_squared{}, vlen);
}

complex_to_arg::sptr complex_to_arg::make(size_t vlen)
{
    return make_pointwise<complex_to_arg>("complex_to_arg", dsp::argument{}, vlen);
}

complex_to_magphase::sptr complex_to_magphase::make(size_t vlen)
{
    return make_pointwise<complex_to_magphase>(
        "complex_to_magphase", dsp::polar{}, vlen, { 1, 1, 2, 2 });
}

} // namespace gr::cuda
