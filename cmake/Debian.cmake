# The .deb that `cpack` makes. dpkg-shlibdeps finds the libraries that it needs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX ${CMAKE_INSTALL_PREFIX})
set(CPACK_PACKAGE_CONTACT "The gr-cuda maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU blocks and Vulkan displays for GNU Radio")
set(CPACK_PACKAGE_DESCRIPTION "They keep the stock blocks' names and results.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION hamradio)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CUDAToolkit_LIBRARY_DIR})
# Companion needs it to start, and Debian's gnuradio leaves it to the desktop.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gir1.2-gtk-3.0)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gnuradio-dev)

set(depends gnuradio)
if(ENABLE_PYTHON)
    math(EXPR next_python "${PYTHON_VERSION_MINOR} + 1")
    list(APPEND depends python3-numpy "python3 (>= 3.${PYTHON_VERSION_MINOR})"
         "python3 (<< 3.${next_python})")
endif()
if(ENABLE_DISPLAY)
    list(APPEND depends libvulkan1 "mesa-vulkan-drivers | vulkan-icd") # opened at run time
endif()

# A toolkit that no package owns cannot be depended on, so the description names it.
foreach(library cudart cufft nvrtc)
    file(REAL_PATH ${CUDA_${library}_LIBRARY} path)
    execute_process(COMMAND dpkg-query --search ${path} OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^([^:]+):")
        list(APPEND depends ${CMAKE_MATCH_1})
    else()
        string(APPEND CPACK_PACKAGE_DESCRIPTION
               "\nIt needs CUDA ${CUDAToolkit_VERSION_MAJOR}'s lib${library} in ${CUDAToolkit_LIBRARY_DIR}.")
    endif()
endforeach()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
include(CPack)
