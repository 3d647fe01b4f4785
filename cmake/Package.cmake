# Settings for `cpack -G DEB`. deb/Stage.cmake does the rest.
set(CPACK_PACKAGE_CONTACT "cbench maintainers <maintainers@cbench.invalid>"
    CACHE STRING "The package's Maintainer field")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb/Stage.cmake)
set(CPACK_PACKAGE_DESCRIPTION
    "cbench runs benchmarks with Go's flags and output, counts and profiles the
allocations of any program, and compares two builds by running them in turns.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Loaded with dlopen, so no tool can see them: heap stacks, CPU samples, unwinding, demangling.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libunwind8, libgoogle-perftools4, libgcc-s1, libstdc++6")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc | c-compiler, cmake, pkgconf, golang-go")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/deb/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
