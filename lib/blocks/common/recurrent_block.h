// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "buffer/ports.h"

namespace gr::cuda {

//! The channels on both ports, which kernels must be able to count as \p T.
template <class T>
unsigned checked_channels(int64_t channels, const char* argument = "channels")
{
    return count_of(argument, channels, sizeof(T));
}

/*!
 * Implements \p Interface, which makes an item for an item, by an \p Engine that carries
 * state from call to call. It has run(in, out, items, stream).
 */
template <class Interface, class Engine, class In, class Out = In>
class recurrent_block : public fixed_rate_block<Interface>
{
public:
    recurrent_block(const std::string& name,
                    unsigned channels,
                    std::unique_ptr<Engine> engine)
        : fixed_rate_block<Interface>("cuda_" + name,
                                      one_port(static_cast<int>(channels * sizeof(In))),
                                      one_port(static_cast<int>(channels * sizeof(Out)))),
          d_channels(channels),
          d_engine(std::move(engine))
    {
    }

    int process(const work_call& call) final
    {
        const int count =
            whole_call(*this, call.room, d_channels * std::max(sizeof(In), sizeof(Out)));
        with_engine([&](Engine& engine) {
            engine.run(call.inputs[0], call.outputs[0], count, call.stream);
        });
        return count;
    }

protected:
    //! Returns act(engine), between two calls.
    template <class Act>
    auto with_engine(const Act& act) const
    {
        return d_engine.with(
            [&](std::unique_ptr<Engine>& engine) { return act(*engine); });
    }

    void replace_engine(std::unique_ptr<Engine> next)
    {
        d_engine.with([&](std::unique_ptr<Engine>& engine) {
            this->synchronize_stream();
            std::swap(engine, next);
        });
    }

    const unsigned d_channels;

private:
    mutable guarded<std::unique_ptr<Engine>> d_engine;
};

} // namespace gr::cuda
