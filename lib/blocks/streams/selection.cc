// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/keep_m_in_n.h>
#include <gnuradio/cuda/keep_one_in_n.h>
#include <gnuradio/cuda/repeat.h>

#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/tag_mover.h"
#include "blocks/common/values.h"
#include "blocks/common/whole_calls.h"
#include "buffer/messages.h"
#include "buffer/ports.h"
#include "dsp/streams/rearrange.h"

#include <atomic>

namespace gr::cuda {
namespace {

class keep_one_in_n_impl final : public general_block<keep_one_in_n>
{
public:
    keep_one_in_n_impl(int size, int n)
        : general_block("cuda_keep_one_in_n", one_port(size), one_port(size)),
          d_size(size)
    {
        set_n(n);
    }

    void set_n(int n) override
    {
        d_group.with([n = within("n", n, 1)](group& now) { now = { n, 0 }; });
    }

private:
    struct group {
        int64_t n;
        int64_t seen;
    };

    int process(const work_call& call) override
    {
        return d_group.with([&](group& now) {
            const int64_t taken = std::min<int64_t>(
                call.available,
                dsp::limit_to_32_bit_indices(call.room, d_size) * now.n - now.seen);
            const auto count = static_cast<int>((now.seen + taken) / now.n);
            if (count > 0) {
                dsp::item_map every_nth;
                every_nth.row_step = now.n;
                const char* first = call.in<char>() + (now.n - 1 - now.seen) * d_size;
                dsp::gather(
                    every_nth, first, call.outputs[0], count, d_size, call.stream);
            }
            d_tags.move(
                0, taken, [&](int64_t item) { return (now.seen + item) / now.n; });
            now.seen = (now.seen + taken) % now.n;
            consume_each(static_cast<int>(taken));
            return count;
        });
    }

    const size_t d_size;
    guarded<group> d_group{ group{} };
    tag_mover d_tags{ *this };
};

class keep_m_in_n_impl final : public general_block<keep_m_in_n>
{
public:
    keep_m_in_n_impl(int size, int m, int n, int offset)
        : general_block("cuda_keep_m_in_n", one_port(size), one_port(size)), d_size(size)
    {
        set_n(n);
        set_m(static_cast<int>(within("m", m, 1, n)));
        set_offset(static_cast<int>(within("offset", offset, 0, n - 1)));
    }

    void set_m(int m) override { change(&pattern::m, count_of("m", m, d_size)); }
    void set_n(int n) override { change(&pattern::n, within("n", n, 1)); }
    void set_offset(int offset) override
    {
        change(&pattern::offset, within("offset", offset, 0));
    }

    bool check_topology(int /*ninputs*/, int /*noutputs*/) override
    {
        adopt_pattern();
        d_multiple.suit(d_pattern.m);
        return true;
    }

private:
    struct pattern {
        unsigned m = 1;
        unsigned n = 1;
        unsigned offset = 0;

        bool fits() const { return m <= n && offset < n; }
    };

    void change(unsigned pattern::*field, unsigned value)
    {
        d_wanted.set(field, value);
        if_idle([this] { adopt_pattern(); });
    }

    bool adopt_pattern()
    {
        const pattern wanted = d_wanted.get();
        if (!wanted.fits()) {
            return false;
        }
        if (wanted.m != d_pattern.m || wanted.n != d_pattern.n) {
            d_multiple.suit(wanted.m);
            set_relative_rate(wanted.m, wanted.n);
        }
        d_pattern = wanted;
        return true;
    }

    int least_input() const override
    {
        const pattern wanted = d_wanted.get();
        if (wanted.fits() && (wanted.m != d_pattern.m || wanted.n != d_pattern.n)) {
            return static_cast<int>(wanted.n);
        }
        const auto groups = dsp::divide_up<int64_t>(multiple_of(*this), d_pattern.m);
        return static_cast<int>(std::min<int64_t>(groups * d_pattern.n, INT_MAX));
    }

    int process(const work_call& call) override
    {
        const bool fitted = std::exchange(d_fits, adopt_pattern());
        if (fitted && !d_fits) {
            d_logger->warn(
                "It keeps its pattern until m is at most n and the offset is below n.");
        }
        const int64_t m = d_pattern.m;
        const int64_t n = d_pattern.n;
        const int64_t groups =
            whole_call(
                *this, std::min<int64_t>(call.room, call.available / n * m), d_size) /
            m;
        dsp::item_map kept;
        kept.columns = dsp::divider(m);
        kept.column_step = 1;
        kept.row_step = n;
        kept.gap_column = std::max<int64_t>(0, d_pattern.offset + m - n);
        kept.gap = d_pattern.offset - kept.gap_column;
        dsp::gather(
            kept, call.inputs[0], call.outputs[0], groups * m, d_size, call.stream);
        d_tags.move(
            0, groups * n, [&](int64_t item) { return (2 * item * m + n) / (2 * n); });
        consume_each(static_cast<int>(groups * n));
        return static_cast<int>(groups * m);
    }

    const size_t d_size;
    guarded<pattern> d_wanted{ pattern{} };
    pattern d_pattern;
    bool d_fits = true;
    shared_multiple d_multiple{ *this };
    tag_mover d_tags{ *this };
};

class repeat_impl final : public general_block<repeat>
{
public:
    repeat_impl(int size, int times)
        : general_block("cuda_repeat", one_port(size), one_port(size)),
          d_size(size),
          d_wanted(within("repeat", times, 1))
    {
        on_message(*this, "interpolation", [this](auto& message) {
            d_wanted = within(
                "interpolation", pmt::to_long(value_of(message, "interpolation")), 1);
        });
    }

    int interpolation() const override { return static_cast<int>(d_wanted); }
    void set_interpolation(int interp) override
    {
        d_wanted = within("interp", interp, 1);
    }

private:
    int least_input() const override
    {
        const int64_t wanted = d_wanted;
        const bool ends_an_old_count = d_given > 0 && d_times != wanted;
        return ends_an_old_count ? 1
                                 : static_cast<int>(dsp::divide_up(
                                       d_given + multiple_of(*this), wanted));
    }

    int process(const work_call& call) override
    {
        const int64_t wanted = d_wanted;
        d_times =
            d_given == 0 ? wanted : d_times; // an item that has begun keeps its count
        const int count =
            d_times == wanted
                ? whole_call(
                      *this,
                      std::min<int64_t>(call.room, call.available * d_times - d_given),
                      d_size)
                : dsp::limit_to_32_bit_indices(
                      std::min<int64_t>(call.room, d_times - d_given), d_size);
        dsp::item_map held;
        held.first = d_given;
        held.columns = dsp::divider(d_times);
        held.row_step = 1;
        dsp::gather(held, call.inputs[0], call.outputs[0], count, d_size, call.stream);
        d_tags.move(dsp::divide_up(d_given, d_times),
                    dsp::divide_up(d_given + count, d_times),
                    [&](int64_t item) { return item * d_times - d_given; });
        consume_each(static_cast<int>((d_given + count) / d_times));
        d_given = (d_given + count) % d_times;
        return count;
    }

    const size_t d_size;
    std::atomic<unsigned> d_wanted;
    int64_t d_times = 1;
    int64_t d_given = 0; //!< copies of the first item
    tag_mover d_tags{ *this };
};

} // namespace

keep_one_in_n::sptr keep_one_in_n::make(size_t itemsize, int n)
{
    return gnuradio::make_block_sptr<keep_one_in_n_impl>(item_size("itemsize", itemsize),
                                                         n);
}

keep_m_in_n::sptr keep_m_in_n::make(size_t itemsize, int m, int n, int offset)
{
    return gnuradio::make_block_sptr<keep_m_in_n_impl>(
        item_size("itemsize", itemsize), m, n, offset);
}

repeat::sptr repeat::make(size_t itemsize, int repeat)
{
    return gnuradio::make_block_sptr<repeat_impl>(item_size("itemsize", itemsize),
                                                  repeat);
}

} // namespace gr::cuda
