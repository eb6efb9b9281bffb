# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# Installing and entering the two software stacks. Sourced by tools/dev and tools/lint.

# shellcheck source=tools/stack.sh
. "$(dirname "${BASH_SOURCE[0]}")/stack.sh"

# shellcheck disable=SC2034 # tools/dev uses it
apt_packages=(
    g++ cmake ninja-build pkg-config gnuradio gnuradio-dev libspdlog-dev python3-dev pybind11-dev
    libboost-program-options-dev nlohmann-json3-dev libarchive-dev
    libvulkan-dev glslang-tools libglfw3-dev libpng-dev libfreetype-dev fonts-dejavu-core
    mesa-vulkan-drivers
    libgtest-dev python3-pytest vulkan-validationlayers xvfb openbox wmctrl xdotool x11-apps
    gir1.2-gtk-3.0 gr-satellites
)

install_apt() {
    local package missing=() as_root=(env)
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    echo "About to install with apt-get: ${missing[*]}" >&2
    [[ $EUID == 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_conda() { # folder, environment file
    local tool
    cmp -s "$2" "$1/environment.yml" && return
    tool=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "This needs micromamba, mamba or conda; or Debian 12, Ubuntu 24.04 or later with CUDA 12 or 13." >&2
        exit 1
    }
    echo "About to install from conda-forge into $1: $(sed -n '/^dependencies/,$s/^  - //p' "$2" | xargs)" >&2
    if [[ -d $1/conda-meta ]]; then
        CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$tool" env update -q -p "$1" -f "$2"
    else
        "$tool" env create -y -q -p "$1" -f "$2"
    fi
    cp "$2" "$1/environment.yml"
}

activate_conda() { # folder
    local script
    export CONDA_PREFIX=$1 CMAKE_PREFIX_PATH=$1 PATH=$1/bin:$PATH
    set +eu # the packages' scripts are written for a lenient shell
    for script in "$1"/etc/conda/activate.d/*.sh; do
        # shellcheck source=/dev/null
        . "$script"
    done
    set -eu
}
