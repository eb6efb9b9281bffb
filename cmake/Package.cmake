# What is installed besides the binaries.
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${GENERATED_DIR}/grc/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/grc/blocks)
install(DIRECTORY examples/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/examples/cuda
        USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
configure_file(packaging/env.sh.in env.sh @ONLY)
install(FILES packaging/config.conf ${PROJECT_BINARY_DIR}/env.sh DESTINATION share/gr-cuda)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gnuradio-cuda)
install(EXPORT gnuradio-cuda NAMESPACE gnuradio:: FILE gnuradio-cudaTargets.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(gnuradio-cudaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
# In a subfolder, or find_package would take the build folder for an installation.
configure_file(cmake/gnuradio-cudaConfig.cmake.in package/gnuradio-cudaConfig.cmake @ONLY)
install(FILES cmake/PybindTags.cmake ${PROJECT_BINARY_DIR}/package/gnuradio-cudaConfig.cmake
              ${PROJECT_BINARY_DIR}/gnuradio-cudaConfigVersion.cmake
        DESTINATION ${package_folder})
