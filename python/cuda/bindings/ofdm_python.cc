// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include <gnuradio/cuda/ofdm_cyclic_prefixer.h>

namespace gr::cuda::bindings {

void bind_ofdm_cyclic_prefixer(py::module_& m)
{
    auto prefixer = bind_class<ofdm_cyclic_prefixer>(
        m, "ofdm_cyclic_prefixer", docs::ofdm_cyclic_prefixer);
    // The stock binding names the arguments of both constructors alike.
    const auto add = [&](auto make) {
        prefixer.def(py::init(make),
                     "input_size"_a,
                     "output_size"_a,
                     "rolloff_len"_a = 0,
                     "len_tag_key"_a = "");
    };
    add(py::overload_cast<size_t, size_t, int, const std::string&>(
        &ofdm_cyclic_prefixer::make));
    add(py::overload_cast<int, const std::vector<int>&, int, const std::string&>(
        &ofdm_cyclic_prefixer::make));
}

} // namespace gr::cuda::bindings
