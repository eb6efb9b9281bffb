// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/dc_blocker.h>

#include "blocks/filters/fir_block.h"

#include <numeric>

namespace gr::cuda {
namespace {

// The stock block's running sums are a FIR filter, which in that form cannot drift.
std::vector<float> dc_blocker_taps(size_t length, size_t averages)
{
    std::vector<double> mean(averages * (length - 1) + 1);
    mean[0] = 1;
    for (size_t pass = 0; pass < averages; ++pass) {
        std::partial_sum(mean.begin(), mean.end(), mean.begin());
        for (size_t index = mean.size(); index-- > 0;) {
            mean[index] -= index >= length ? mean[index - length] : 0;
            mean[index] /= static_cast<double>(length);
        }
    }
    mean[mean.size() / 2] -= 1;
    std::vector<float> taps(mean.size());
    std::transform(mean.begin(), mean.end(), taps.begin(), std::negate());
    return taps;
}

//! What fir_block implements, and users of a DC blocker do not see.
template <class T>
class dc_blocker_with_taps : public dc_blocker<T>
{
public:
    virtual std::vector<float> taps() const = 0;
    virtual void set_taps(const std::vector<float>& taps) = 0;

protected:
    using dc_blocker<T>::dc_blocker;
};

template <class T>
class dc_blocker_impl final : public fir_block<dc_blocker_with_taps<T>, T, T, float>
{
public:
    dc_blocker_impl(const dsp::fir_shape& shape, const std::vector<float>& taps)
        : fir_block<dc_blocker_with_taps<T>, T, T, float>(
              typed_name<T, T>("cuda_dc_blocker_"), shape, taps)
    {
    }

    int group_delay() override { return static_cast<int>(this->taps().size() / 2); }
};

} // namespace

template <class T>
typename dc_blocker<T>::sptr dc_blocker<T>::make(int D, bool long_form, int channels)
{
    const dsp::fir_shape shape = checked_shape<T>(1, 1, channels);
    const size_t averages = long_form ? 4 : 2;
    within("D", D, 1, static_cast<int64_t>(most_taps_for<T>(shape) / averages));
    return gnuradio::make_block_sptr<dc_blocker_impl<T>>(shape,
                                                         dc_blocker_taps(D, averages));
}

template class dc_blocker<float>;
template class dc_blocker<gr_complex>;

} // namespace gr::cuda
