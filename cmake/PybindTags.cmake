# conda-forge's GNU Radio blanks pybind11's ABI tags, and sees only modules that do so too.
file(STRINGS ${Gnuradio_DIR}/GrPybind.cmake GR_CUDA_PYBIND11_DEFINITIONS REGEX "PYBIND11_BUILD_ABI=")
if(GR_CUDA_PYBIND11_DEFINITIONS)
    set(GR_CUDA_PYBIND11_DEFINITIONS PYBIND11_COMPILER_TYPE="" PYBIND11_BUILD_ABI="")
endif()
