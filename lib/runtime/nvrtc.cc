// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/nvrtc.h"

#include "runtime/check.h"
#include "runtime/log.h"
#include "runtime/shared_library.h"

#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <vector>

namespace gr::cuda {
namespace {

struct header_text {
    const char* name;
    const char* text;
};

// It defines device_headers and device_headers_digest.
#include "device_headers.inc"

// NVRTC has none of these. nvrtc_library.cuh has what our headers need of them.
constexpr std::array standard_headers{
    "climits", "cmath",      "cstddef", "cstdint", "cuda_runtime_api.h",
    "limits",  "type_traits"
};

struct nvrtc_api {
    shared_library library{ "libnvrtc.so." + std::to_string(CUDA_VERSION / 1000),
                            "NVRTC" };
    decltype(&nvrtcVersion) version = library.function("nvrtcVersion");
    decltype(&nvrtcGetErrorString) describe = library.function("nvrtcGetErrorString");
    decltype(&nvrtcGetNumSupportedArchs) count_architectures =
        library.function("nvrtcGetNumSupportedArchs");
    decltype(&nvrtcGetSupportedArchs) list_architectures =
        library.function("nvrtcGetSupportedArchs");
    decltype(&nvrtcCreateProgram) create = library.function("nvrtcCreateProgram");
    decltype(&nvrtcDestroyProgram) destroy = library.function("nvrtcDestroyProgram");
    decltype(&nvrtcCompileProgram) compile = library.function("nvrtcCompileProgram");
    decltype(&nvrtcGetProgramLogSize) log_size =
        library.function("nvrtcGetProgramLogSize");
    decltype(&nvrtcGetProgramLog) log = library.function("nvrtcGetProgramLog");
    decltype(&nvrtcGetCUBINSize) cubin_size = library.function("nvrtcGetCUBINSize");
    decltype(&nvrtcGetCUBIN) cubin = library.function("nvrtcGetCUBIN");
    decltype(&nvrtcGetPTXSize) ptx_size = library.function("nvrtcGetPTXSize");
    decltype(&nvrtcGetPTX) ptx = library.function("nvrtcGetPTX");
};

const nvrtc_api& nvrtc()
{
    static const auto* const api = new nvrtc_api;
    return *api;
}

void check_nvrtc(nvrtcResult status, const std::string& call)
{
    if (status != NVRTC_SUCCESS) {
        throw error(call + " failed: " + nvrtc().describe(status));
    }
}

struct destroy_program {
    void operator()(nvrtcProgram program) const
    {
        if (nvrtc().destroy(&program) != NVRTC_SUCCESS) {
            module_log().warn("nvrtcDestroyProgram failed");
        }
    }
};

using nvrtc_program =
    std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, destroy_program>;

nvrtc_program program_of(const std::string& source)
{
    std::vector<const char*> names(standard_headers.begin(), standard_headers.end());
    std::vector<const char*> texts(names.size(), "");
    std::string includes;
    for (const auto& [name, text] : device_headers) {
        names.push_back(name);
        texts.push_back(text);
        includes += std::string("#include \"") + name + "\"\n";
    }
    nvrtcProgram handle = nullptr;
    check_nvrtc(nvrtc().create(&handle,
                               (includes + source).c_str(),
                               nullptr,
                               static_cast<int>(names.size()),
                               texts.data(),
                               names.data()),
                "nvrtcCreateProgram");
    return nvrtc_program(handle);
}

template <class Measure, class Read>
std::string result_of(const nvrtc_program& program, Measure measure, Read read)
{
    size_t size = 0;
    check_nvrtc(measure(program.get(), &size), "Measuring NVRTC's result");
    std::string result(size, '\0');
    check_nvrtc(read(program.get(), result.data()), "Reading NVRTC's result");
    return result;
}

//! In ascending order.
std::vector<int> known_architectures()
{
    int count = 0;
    check_nvrtc(nvrtc().count_architectures(&count), "nvrtcGetNumSupportedArchs");
    std::vector<int> known(count);
    check_nvrtc(nvrtc().list_architectures(known.data()), "nvrtcGetSupportedArchs");
    return known;
}

} // namespace

std::string nvrtc_identity(int architecture)
{
    int major = 0;
    int minor = 0;
    check_nvrtc(nvrtc().version(&major, &minor), "nvrtcVersion");
    return "NVRTC " + std::to_string(major) + "." + std::to_string(minor) + ", sm_" +
           std::to_string(architecture) + ", headers " + device_headers_digest + "\n";
}

std::string compile_with_nvrtc(const std::string& source, int architecture)
{
    const nvrtc_api& api = nvrtc();
    const std::vector<int> known = known_architectures();
    const bool native = std::binary_search(known.begin(), known.end(), architecture);
    const std::string target = native ? "-arch=sm_" + std::to_string(architecture)
                                      : "-arch=compute_" + std::to_string(known.back());
    const nvrtc_program program = program_of(source);
    const std::array options{ target.c_str(), "-std=c++17", "-default-device" };
    if (api.compile(program.get(), options.size(), options.data()) != NVRTC_SUCCESS) {
        throw error("NVRTC failed: " + result_of(program, api.log_size, api.log));
    }
    return native ? result_of(program, api.cubin_size, api.cubin)
                  : result_of(program, api.ptx_size, api.ptx);
}

} // namespace gr::cuda
