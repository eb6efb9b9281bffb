// SPDX-License-Identifier: GPL-3.0-or-later
#include "command_line.h"
#include "python.h"

#include "memory/device_vmm_ring.h"
#include "runtime/backend_api.h"
#include "runtime/check.h"
#include "runtime/gpu_probe.h"
#include "runtime/settings.h"
#include "vulkan/bounded_wait.h"

#include <gnuradio/constants.h>
#include <gnuradio/cuda/backend.h>
#include <gnuradio/sys_paths.h>

#include <spdlog/fmt/fmt.h>

#include <dlfcn.h>
#include <filesystem>
#include <fstream>

namespace gr::cuda::apps {
namespace {

constexpr size_t mebibyte = size_t{ 1 } << 20;

//! Prints what \p answer returns or throws, and says whether it returned.
bool print_fact(const char* topic, const std::function<std::string()>& answer)
{
    std::string text;
    bool known = true;
    try {
        text = answer();
    } catch (const std::exception& cause) {
        text = cause.what();
        known = false;
    }
    std::cout << fmt::format("{:18s}{}", topic, text) << std::endl;
    return known;
}

std::string config_file()
{
#ifdef GR_CUDA_HAS_PATHS
    const auto path = paths::userconf() / "config.conf";
#else
    const auto path = std::filesystem::path(userconf_path()) / "config.conf";
#endif
    return path.string() + (exists(path) ? "" : " (absent, and none is needed)");
}

std::string settings_in_force()
{
    const settings now = read_settings();
    constexpr std::array backends{ "auto", "cuda", "cpu" };
    return fmt::format("gpu_busy_wait = {}, backend = {}, device = {}, min_buffer_bytes "
                       "{}, report = {}, fuse = {}",
                       now.gpu_busy_wait,
                       backends.at(static_cast<size_t>(now.backend)),
                       now.device,
                       now.min_buffer_bytes ? fmt::format("= {}", *now.min_buffer_bytes)
                                            : "is unset",
                       now.report,
                       now.fuse);
}

std::string driver_release()
{
    const int version = probe_gpu(read_settings().device).driver_version;
    if (version <= 0) {
        return fmt::format(
            "none works. Install NVIDIA's, in a release for CUDA {} or later.",
            CUDART_VERSION / 1000);
    }
    std::string release;
    std::getline(std::ifstream("/proc/driver/nvidia/version"), release);
    return "for CUDA " + version_text(version) + ". " + release;
}

std::string chosen_gpu()
{
    const gpu_probe probe = probe_gpu(read_settings().device);
    require_usable(probe);
    cudaDeviceProp gpu{};
    check(cudaGetDeviceProperties(&gpu, probe.device), "cudaGetDeviceProperties");
    return fmt::format("{}, sm_{}{}, {} MiB (number {} of {})",
                       std::string(gpu.name),
                       gpu.major,
                       gpu.minor,
                       gpu.totalGlobalMem / mebibyte,
                       probe.device,
                       probe.device_count);
}

std::string virtual_memory()
{
    if (!active_backend().is_gpu()) {
        return "not used by the CPU backend";
    }
    return fmt::format("supported, with a granule of {} bytes",
                       query_vmm_granularity_for_current_device());
}

struct vulkan_facts {
    bool shares = false;
    bool is_dead = false;
};

std::string vulkan_device([[maybe_unused]] vulkan_facts& facts)
{
#ifdef GR_CUDA_DISPLAY_LIBRARY
    // Never closed: its drivers' threads and exit handlers may outlive this call.
    void* library = dlopen(GR_CUDA_DISPLAY_LIBRARY, RTLD_NOW);
    void* describe =
        library != nullptr ? dlsym(library, "gr_cuda_describe_vulkan") : nullptr;
    if (describe == nullptr) {
        throw error(std::string(dlerror()) +
                    ". Install the Vulkan loader, GLFW, libpng and FreeType.");
    }
    std::string device;
    try {
        reinterpret_cast<void (*)(std::string&, bool&)>(describe)(device, facts.shares);
    } catch (const vulkan::no_answer&) {
        facts.is_dead = true;
        throw;
    }
    return device;
#else
    throw error("The displays were not built. Configure with -DENABLE_DISPLAY=ON.");
#endif
}

//! What \p answer, a Python expression, gives after \p imports, or else \p remedy.
std::string from_python(const char* imports, const char* answer, const char* remedy)
{
    const auto printed = run_python(fmt::format(R"(import json, sys
try:
    {}
    print(json.dumps({}))
except ImportError as cause:
    print(json.dumps(f"{{sys.executable}}: {{cause}}. {}"))
)",
                                                imports,
                                                answer,
                                                remedy));
    return printed.is_string() ? printed.get<std::string>() : "python3 did not run.";
}

int print_report()
{
    print_fact("gr-cuda", [] {
        return fmt::format("{}, built with CUDA {} for the architectures {}",
                           GR_CUDA_VERSION,
                           version_text(CUDART_VERSION),
                           built_architectures());
    });
    print_fact("GNU Radio", [] { return gr::version() + ", in " + gr::prefix(); });
    print_fact("Config file", config_file);
    print_fact("Settings", settings_in_force);
    print_fact("Driver", driver_release);
    print_fact("GPU", chosen_gpu);
    const bool usable = print_fact("Backend", backend);
    if (usable) {
        print_fact("VMM", virtual_memory);
    }
    vulkan_facts drawing;
    if (usable && print_fact("Vulkan", [&] { return vulkan_device(drawing); })) {
        print_fact("Vulkan interop", [&] {
            return drawing.shares
                       ? "yes: the displays draw from CUDA's memory"
                       : "no: the displays draw from a copy. It takes the CUDA backend, "
                         "and NVIDIA's Vulkan driver for that GPU.";
        });
    }
    print_fact("Python module", [] {
        return from_python("import gnuradio.cuda as module",
                           "module.__path__[0]",
                           "Use GNU Radio's Python, and source share/gr-cuda/env.sh of "
                           "the installation.");
    });
    print_fact("CuPy", [] {
        return from_python(
            "import cupy",
            "cupy.__version__",
            "Only Python GPU blocks need it: pip install cupy-cuda13x, or cupy-cuda12x.");
    });
    return usable && !drawing.is_dead ? 0 : 1;
}

} // namespace
} // namespace gr::cuda::apps

int main(int argc, char** argv)
{
    using namespace gr::cuda::apps;
    po::options_description options("options", 90);
    return run_main(
        argc,
        argv,
        "gr_cuda_info",
        "Prints what a bug report needs, and how to get whatever is missing.\n"
        "Its exit status is 1 if no block could run, or the Vulkan device does not "
        "answer.",
        options,
        print_report);
}
