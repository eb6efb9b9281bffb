// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/correlate_access_code_tag.h>

#include "blocks/common/copy_ports.h"
#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/detectors/mark_list.h"
#include "buffer/ports.h"
#include "dsp/detectors/access_code.h"

namespace gr::cuda {
namespace {

//! A character stands for its lowest bit.
dsp::access_code access_code_of(const std::string& text, unsigned most_wrong)
{
    dsp::access_code code{ 0, static_cast<unsigned>(text.size()), most_wrong };
    for (const char each : text) {
        code.bits = code.bits >> 1 | static_cast<uint64_t>(each & 1)
                                         << (dsp::access_code::most_bits - 1);
    }
    return code;
}

bool is_access_code(const std::string& text)
{
    return !text.empty() && text.size() <= dsp::access_code::most_bits;
}

template <class T>
class access_code_tagger final : public fixed_rate_block<correlate_access_code_tag<T>>
{
public:
    access_code_tagger(const dsp::access_code& code, const std::string& tag_name)
        : fixed_rate_block<correlate_access_code_tag<T>>(
              typed_name<T, T>("cuda_correlate_access_code_tag_"),
              one_port(sizeof(T)),
              one_port(sizeof(T))),
          d_sought({ code, pmt::mp(tag_name) }),
          d_source(pmt::mp(this->symbol_name()))
    {
    }

    bool set_access_code(const std::string& access_code) override
    {
        if (!is_access_code(access_code)) {
            return false;
        }
        d_sought.with([&](sought& now) {
            now.code = access_code_of(access_code, now.code.most_wrong);
        });
        return true;
    }

    void set_threshold(int threshold) override
    {
        d_sought.with([&](sought& now) {
            now.code.most_wrong = within("threshold", threshold, 0);
        });
    }

    void set_tagname(const std::string& tagname) override
    {
        d_sought.set(&sought::key, pmt::mp(tagname));
    }

private:
    struct sought {
        dsp::access_code code;
        pmt::pmt_t key;
    };

    int process(const work_call& call) override
    {
        int count = whole_call(*this, call.room, sizeof(T));
        if (count == 0) {
            return 0;
        }
        const sought now = d_sought.get();
        d_finder.code = now.code;
        d_finder.search(call.in<T>(), count, call.stream);
        d_matches.post(d_finder, call.stream);
        copy_ports(call.inputs, call.outputs, count * sizeof(T), call.stream);
        if (const auto enough = d_matches.wait_for_enough(multiple_of(*this))) {
            count =
                whole_call(*this, *enough, sizeof(T)); // silence may match at every item
        }
        d_finder.advance(count, call.stream);
        for (const auto& [item, wrong_bits] : d_matches.marks()) {
            if (static_cast<int>(item) < count) {
                this->add_item_tag(0,
                                   this->nitems_written(0) + item,
                                   now.key,
                                   pmt::from_long(wrong_bits),
                                   d_source);
            }
        }
        return count;
    }

    guarded<sought> d_sought;
    dsp::code_finder d_finder;
    const pmt::pmt_t d_source;
    mark_list<dsp::code_match> d_matches;
};

} // namespace

template <class T>
typename correlate_access_code_tag<T>::sptr correlate_access_code_tag<T>::make(
    const std::string& access_code, int threshold, const std::string& tag_name)
{
    require(is_access_code(access_code), "access_code must have from 1 to 64 bits");
    return gnuradio::make_block_sptr<access_code_tagger<T>>(
        access_code_of(access_code, within("threshold", threshold, 0)), tag_name);
}

template class correlate_access_code_tag<uint8_t>;
template class correlate_access_code_tag<float>;

} // namespace gr::cuda
