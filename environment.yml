# The conda-forge stack: GNU Radio 3.10.12 with its own compiler and nvcc, for x86-64 or Arm.
# tools/dev puts in the CUDA release that the driver can run.
name: gr-cuda
channels:
  - conda-forge
dependencies:
  - python=3.12
  - gnuradio-core=3.10.12
  - gnuradio-zeromq=3.10.12
  - gxx=14
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-driver-dev
  - cuda-nvtx-dev
  - libcufft-dev
  - libcurand-dev
  - cuda-nvrtc-dev
  - cmake
  - ninja
  - pkg-config
  - pybind11
  - libboost-devel
  - nlohmann_json
  - libarchive
  - gtest
  - pytest
  - pyyaml
  - libvulkan-headers
  - libvulkan-loader
  - glslang
  - glfw
  - mesa-lavapipe
  - vulkan-validation-layers
  - libegl
  - xorg-libxext
  - libpng
  - zlib
  - freetype
  - font-ttf-dejavu-sans-mono
