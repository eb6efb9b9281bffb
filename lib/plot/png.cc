// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/png.h"

#include "runtime/check.h"

#include <png.h>

#include <cerrno>
#include <filesystem>
#include <unistd.h>

namespace gr::cuda::plot {

void write_png(const image& picture, const std::string& path)
{
    png_image description{};
    description.version = PNG_IMAGE_VERSION;
    description.width = picture.width;
    description.height = picture.height;
    description.format = PNG_FORMAT_RGBA;
    if (png_image_write_to_file(
            &description, path.c_str(), 0, picture.rgba.data(), 0, nullptr) == 0) {
        throw error("Writing " + path + " failed: " + description.message + ".");
    }
}

void require_writable(const std::string& path)
{
    namespace fs = std::filesystem;
    const fs::path target =
        fs::exists(path) ? fs::path(path) : fs::absolute(path).parent_path();
    errno = EISDIR;
    if (fs::is_directory(path) || access(target.c_str(), W_OK) != 0) {
        throw_errno("Writing " + path);
    }
}

} // namespace gr::cuda::plot
