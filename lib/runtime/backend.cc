// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/backend.h>

#include "runtime/check.h"
#include "runtime/cpu_backend.h"
#include "runtime/cuda_backend.h"
#include "runtime/gpu_probe.h"
#include "runtime/log.h"
#include "runtime/settings.h"

namespace gr::cuda {
namespace {

std::unique_ptr<backend_api> choose_backend()
{
    const settings chosen = read_settings();
    if (chosen.backend == backend_choice::cpu) {
        return make_cpu_backend();
    }
    const gpu_probe probe = probe_gpu(chosen.device);
    if (chosen.backend == backend_choice::automatic && !has_gpu(probe)) {
        module_log().info("No NVIDIA GPU or driver found: running on the CPU backend.");
        return make_cpu_backend();
    }
    require_usable(probe);
    return make_cuda_backend(chosen.device);
}

} // namespace

backend_api& active_backend()
{
    static backend_api* const instance = choose_backend().release();
    return *instance;
}

std::string backend() { return active_backend().is_gpu() ? "cuda" : "cpu"; }

} // namespace gr::cuda
