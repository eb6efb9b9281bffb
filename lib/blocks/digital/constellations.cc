// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/constellation_decoder_cb.h>
#include <gnuradio/cuda/constellation_encoder_bc.h>
#include <gnuradio/cuda/constellation_soft_decoder_cf.h>

#include "blocks/common/filter_cursor.h"
#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "blocks/digital/constellation_maps.h"
#include "buffer/ports.h"

namespace gr::cuda {
namespace {

using digital::constellation_sptr;

//! Maps whole symbols. The rate is not fixed, since a new constellation may change it.
template <class Interface, class In, class Out>
class constellation_block : public general_block<Interface>
{
    using map = constellation_map<In, Out>;

public:
    bool check_topology(int /*ninputs*/, int /*noutputs*/) override
    {
        d_map.with([&](const map& now) { follow(now); });
        return true;
    }

protected:
    constellation_block(const std::string& name, const map& first)
        : general_block<Interface>(name, one_port(sizeof(In)), one_port(sizeof(Out))),
          d_map(first),
          d_cursor(*this, first.outputs, first.inputs, 0)
    {
        follow(first);
    }

    unsigned outputs_per_symbol() const { return d_map.get(&map::outputs); }

    void replace(map next)
    {
        this->if_idle([&] { follow(next); });
        d_map.with([&](map& running) {
            finish_overlapping_calls();
            std::swap(running, next);
        });
    }

private:
    void follow(const map& now)
    {
        d_cursor.set_rates(now.outputs, now.inputs);
        d_multiple.suit(now.outputs);
    }

    void begin_run(int leading_zeros) override
    {
        d_map.with([&](const map& now) { follow(now); });
        d_cursor.begin_run(leading_zeros, 0);
    }

    int least_input() const override { return d_cursor.least_input(); }

    int process(const work_call& call) override
    {
        return d_map.with([&](const map& now) {
            follow(now);
            const int count = d_cursor.outputs(call.room, call.available, 0);
            if (count > 0) {
                const unsigned symbols = count / now.outputs;
                const size_t bytes =
                    symbols * now.inputs * sizeof(In) + count * sizeof(Out);
                now.run(call.in<In>(),
                        call.out<Out>(),
                        symbols,
                        call.overlapping_stream(bytes));
                d_cursor.advance(count, 0);
            }
            return count;
        });
    }

    guarded<map> d_map;
    filter_cursor d_cursor;
    shared_multiple d_multiple{ *this };
};

//! For the twin of a sync_interpolator.
template <class Interface, class In, class Out>
class interpolating_constellation_block : public constellation_block<Interface, In, Out>
{
public:
    unsigned interpolation() const override { return this->outputs_per_symbol(); }

    void set_interpolation(unsigned wanted) override
    {
        require(wanted == interpolation(), "interpolation must be the constellation's");
    }

protected:
    using constellation_block<Interface, In, Out>::constellation_block;
};

class constellation_encoder_impl final
    : public interpolating_constellation_block<constellation_encoder_bc, uint8_t, float2>
{
public:
    explicit constellation_encoder_impl(const constellation_sptr& constellation)
        : interpolating_constellation_block("cuda_constellation_encoder_bc",
                                            encoder_of(constellation))
    {
    }

    void set_constellation(const constellation_sptr& constellation) override
    {
        replace(encoder_of(constellation));
    }
};

class constellation_decoder_impl final
    : public constellation_block<constellation_decoder_cb, float2, uint8_t>
{
public:
    explicit constellation_decoder_impl(const constellation_sptr& constellation)
        : constellation_block("cuda_constellation_decoder_cb", decoder_of(constellation))
    {
    }

    void set_constellation(const constellation_sptr& constellation) override
    {
        replace(decoder_of(constellation));
    }
};

class constellation_soft_decoder_impl final
    : public interpolating_constellation_block<constellation_soft_decoder_cf,
                                               float2,
                                               float>
{
public:
    constellation_soft_decoder_impl(const constellation_sptr& constellation, float npwr)
        : interpolating_constellation_block("cuda_constellation_soft_decoder_cf",
                                            soft_decoder_of(constellation, npwr, npwr)),
          d_given({ constellation, npwr })
    {
    }

    void set_constellation(const constellation_sptr& constellation) override
    {
        d_given.with([&](given& now) {
            replace(soft_decoder_of(constellation, 0, now.npwr));
            now.constellation = constellation;
        });
    }

    void set_npwr(float npwr) override
    {
        if (not_nan("npwr", npwr) > 0) {
            d_given.with([&](given& now) {
                replace(soft_decoder_of(now.constellation, npwr, npwr));
                now.npwr = npwr;
            });
        }
    }

private:
    struct given {
        constellation_sptr constellation;
        float npwr;
    };

    guarded<given> d_given;
};

} // namespace

constellation_encoder_bc::sptr
constellation_encoder_bc::make(const constellation_sptr& constellation)
{
    return gnuradio::make_block_sptr<constellation_encoder_impl>(constellation);
}

constellation_decoder_cb::sptr
constellation_decoder_cb::make(const constellation_sptr& constellation)
{
    return gnuradio::make_block_sptr<constellation_decoder_impl>(constellation);
}

constellation_soft_decoder_cf::sptr
constellation_soft_decoder_cf::make(const constellation_sptr& constellation, float npwr)
{
    return gnuradio::make_block_sptr<constellation_soft_decoder_impl>(
        constellation, not_nan("npwr", npwr));
}

} // namespace gr::cuda
