// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/fastnoise_source.h>
#include <gnuradio/cuda/noise_source.h>
#include <gnuradio/cuda/random_uniform_source.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/values.h"
#include "buffer/ports.h"
#include "dsp/sources/noise.h"
#include "dsp/sources/random_integers.h"

#include <random>

namespace gr::cuda {
namespace {

long random_seed()
{
    std::random_device entropy;
    return std::uniform_int_distribution<long>()(entropy);
}

// analog::noise_type_t and dsp::distribution are in the same order.
template <class Interface, class T>
class noise_block : public fixed_rate_block<Interface>
{
    static constexpr bool is_complex = std::is_same_v<T, gr_complex>;

public:
    noise_block(const std::string& stem,
                analog::noise_type_t type,
                float ampl,
                uint64_t seed)
        : fixed_rate_block<Interface>(
              typed_name<T>(stem), no_ports(), one_port(sizeof(T))),
          d_noise({ {}, {}, seed })
    {
        noise_block::set_type(type);
        noise_block::set_amplitude(ampl);
    }

    void set_type(analog::noise_type_t type) override
    {
        require(type >= analog::GR_UNIFORM &&
                    type <= (is_complex ? analog::GR_GAUSSIAN : analog::GR_IMPULSE),
                "type must be GR_UNIFORM or GR_GAUSSIAN, or for real noise "
                "GR_LAPLACIAN or GR_IMPULSE");
        d_noise.set(&dsp::noise::shape,
                    static_cast<dsp::distribution>(type - analog::GR_UNIFORM));
    }

    void set_amplitude(float ampl) override
    {
        d_noise.set(&dsp::noise::scale, is_complex ? ampl / std::sqrt(2.0F) : ampl);
    }

    analog::noise_type_t type() const override
    {
        return static_cast<analog::noise_type_t>(analog::GR_UNIFORM +
                                                 static_cast<int>(d_noise.get().shape));
    }

    float amplitude() const override { return d_noise.get().scale; }

    int process(const work_call& call) override
    {
        dsp::generate(
            d_noise.get(), d_next, call.out<on_device_t<T>>(), call.room, call.stream);
        d_next += call.room;
        return call.room;
    }

protected:
    guarded<dsp::noise> d_noise;

private:
    uint64_t d_next = 0; // not nitems_written(), which a restart would repeat
};

// The pool is not stored, since any of its values can be made from its number.
template <class T>
class fastnoise_source_impl final : public noise_block<fastnoise_source<T>, T>
{
public:
    fastnoise_source_impl(analog::noise_type_t type,
                          float ampl,
                          uint64_t seed,
                          unsigned pool_size)
        : noise_block<fastnoise_source<T>, T>("cuda_fastnoise_source_", type, ampl, seed),
          d_pool_size(pool_size),
          d_picker(std::mt19937_64(this->d_noise.get().seed))
    {
    }

    T sample() override { return pooled(this->d_noise.get(), pick() % d_pool_size); }

    T sample_unbiased() override
    {
        const auto either_sign = [&](auto value) {
            return static_cast<decltype(value)>(pick() % 2 == 0 ? value : -value);
        };
        const T value = sample();
        if constexpr (std::is_same_v<T, gr_complex>) {
            return { either_sign(value.real()), either_sign(value.imag()) };
        } else {
            return either_sign(value);
        }
    }

    std::vector<T> samples() const override
    {
        const dsp::noise source = this->d_noise.get();
        std::vector<T> pool(d_pool_size);
        for (size_t index = 0; index < pool.size(); ++index) {
            pool[index] = pooled(source, index);
        }
        return pool;
    }

private:
    static T pooled(const dsp::noise& source, uint64_t index)
    {
        constexpr uint64_t beyond_any_stream = uint64_t{ 1 } << 63;
        return from_device(
            dsp::noise_sample<on_device_t<T>>(source, beyond_any_stream + index));
    }

    uint64_t pick()
    {
        return d_picker.with([](std::mt19937_64& picker) { return picker(); });
    }

    const unsigned d_pool_size;
    guarded<std::mt19937_64> d_picker;
};

template <class T>
class random_uniform_source_impl final : public fixed_rate_block<random_uniform_source<T>>
{
public:
    explicit random_uniform_source_impl(const dsp::random_integers& source)
        : fixed_rate_block<random_uniform_source<T>>(
              typed_name<T>("cuda_random_uniform_source_"),
              no_ports(),
              one_port(sizeof(T))),
          d_source(source)
    {
    }

    int process(const work_call& call) override
    {
        d_source.generate(
            d_next, call.out<std::make_unsigned_t<T>>(), call.room, call.stream);
        d_next += call.room;
        return call.room;
    }

private:
    const dsp::random_integers d_source;
    uint64_t d_next = 0;
};

} // namespace

template <class T>
typename noise_source<T>::sptr
noise_source<T>::make(analog::noise_type_t type, float ampl, long seed)
{
    return gnuradio::make_block_sptr<noise_block<noise_source, T>>(
        "cuda_noise_source_", type, ampl, seed != 0 ? seed : random_seed());
}

template <class T>
typename fastnoise_source<T>::sptr fastnoise_source<T>::make(analog::noise_type_t type,
                                                             float ampl,
                                                             uint64_t seed,
                                                             size_t samples)
{
    return gnuradio::make_block_sptr<fastnoise_source_impl<T>>(
        type, ampl, seed, within("samples", static_cast<int64_t>(samples), 1));
}

template <class T>
typename random_uniform_source<T>::sptr
random_uniform_source<T>::make(int minimum, int maximum, int seed)
{
    require(maximum > minimum, "maximum must be above minimum");
    const auto least = static_cast<uint32_t>(minimum);
    return gnuradio::make_block_sptr<random_uniform_source_impl<T>>(dsp::random_integers{
        least, static_cast<uint32_t>(maximum) - least, static_cast<uint64_t>(seed) });
}

template class noise_source<int16_t>;
template class noise_source<int32_t>;
template class noise_source<float>;
template class noise_source<gr_complex>;
template class fastnoise_source<int16_t>;
template class fastnoise_source<int32_t>;
template class fastnoise_source<float>;
template class fastnoise_source<gr_complex>;
template class random_uniform_source<uint8_t>;
template class random_uniform_source<int16_t>;
template class random_uniform_source<int32_t>;

} // namespace gr::cuda
