# rattler-build build --recipe packaging/recipe.yaml -c conda-forge
context:
  cuda: ${{ env.get("GR_CUDA_TOOLKIT", default="13.0") }}
  architectures: ${{ env.get("CUDAARCHS", default="portable") }}

package:
  name: gr-cuda
  version: 0.2.0

source:
  path: ..

build:
  number: 0
  string: cuda${{ cuda | replace(".", "") }}_py312_0
  script:
    - >-
      cmake -S . -B conda-build -G Ninja ${CMAKE_ARGS} -DCMAKE_INSTALL_PREFIX=${PREFIX}
      -DCMAKE_PREFIX_PATH=${PREFIX} -DPYTHON_EXECUTABLE=${PYTHON} -DENABLE_TESTS=OFF
      "-DCMAKE_CUDA_ARCHITECTURES=${{ architectures }}"
    - cmake --build conda-build --target install

requirements:
  build:
    - gxx_${{ target_platform }} 14.*
    - cuda-nvcc
    - cuda-version ${{ cuda }}.*
    - cmake
    - ninja
    - pkg-config
    - glslang
  host:
    - python 3.12.*
    - numpy
    - gnuradio-core 3.10.12.*
    - cuda-version ${{ cuda }}.*
    - cuda-cudart-dev
    - cuda-driver-dev
    - cuda-nvtx-dev
    - cuda-nvrtc-dev
    - libcufft-dev
    - libcurand-dev
    - libboost-devel 1.90.*
    - fmt
    - spdlog
    - volk
    - gmp
    - pybind11
    - nlohmann_json
    - libarchive
    - libvulkan-headers
    - libvulkan-loader
    - glfw
    - libpng
    - zlib
    - freetype
    - font-ttf-dejavu-sans-mono
  run:
    - numpy
    - ${{ pin_compatible("gnuradio-core", upper_bound="x.x.x") }}
    - mesa-lavapipe # so that the displays work where there is no other Vulkan driver

tests:
  - script:
      - gr_cuda_info
      - gr_cuda_pi --headless --points 1000000
      - python ${PREFIX}/share/gnuradio/examples/cuda/correlator.py 1 > /dev/null
      - gr_cuda_run ${PREFIX}/share/gnuradio/examples/cuda/correlator.py 1 > /dev/null
      # Companion's library would bring GTK with it, so the command names it instead.
      - (gr_cuda_convert in.grc out.grc 2>&1 || true) | grep gnuradio-grc

about:
  summary: GPU blocks and Vulkan displays for GNU Radio 3.10
  license: GPL-3.0-or-later
  license_file: LICENSE
