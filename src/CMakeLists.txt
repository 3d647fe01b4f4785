# These names go into the cache, which a parent project shares: hence the prefix.
pkg_check_modules(CBENCH_PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(CBENCH_LIBELF REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(CBENCH_LIBDW REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(CBENCH_JSONC REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(CBENCH_EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(CBENCH_ZLIB REQUIRED IMPORTED_TARGET zlib)
# The shim needs only their headers: it loads the libraries when a profile is asked for.
pkg_check_modules(CBENCH_PROFILERS REQUIRED libunwind libprofiler)

include(CheckFunctionExists)
check_function_exists(_dl_find_object CBENCH_HAVE_DL_FIND_OBJECT)
if(NOT CBENCH_HAVE_DL_FIND_OBJECT)
    message(FATAL_ERROR "cbench needs glibc 2.35 or later, as in Debian 12 and Ubuntu 22.04")
endif()

add_library(cbench_internal INTERFACE)
target_include_directories(cbench_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cbench_internal INTERFACE cbench_options cbench::header)
# A parent project may have no build type.
target_compile_options(cbench_internal INTERFACE $<$<CONFIG:>:-O2>)

# One static library per folder, from all of its sources but main.c.
function(cbench_add_part name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    add_library(cbench_${name} STATIC ${sources})
    target_link_libraries(cbench_${name} PUBLIC cbench_internal cbench_sanitizers ${ARGN})
endfunction()

# Installed files find each other by relative paths, so that the tree can be moved.
if(CBENCH_INSTALL)
    set(libexec ${CMAKE_INSTALL_FULL_LIBEXECDIR}/cbench)
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    file(RELATIVE_PATH bin_to_libexec ${CMAKE_INSTALL_FULL_BINDIR} ${libexec})
    file(RELATIVE_PATH lib_to_libexec ${CMAKE_INSTALL_FULL_LIBDIR} ${libexec})
else()
    set(bin_to_lib ../lib)
    set(bin_to_libexec ../libexec/cbench)
    set(lib_to_libexec ../libexec/cbench)
endif()

cbench_add_part(util PkgConfig::CBENCH_PCRE2 m)
cbench_add_part(benchfmt cbench_util PkgConfig::CBENCH_JSONC)
cbench_add_part(stat cbench_benchfmt)
cbench_add_part(convert cbench_benchfmt PkgConfig::CBENCH_EXPAT)
cbench_add_part(pprof cbench_util
    PkgConfig::CBENCH_LIBDW PkgConfig::CBENCH_LIBELF PkgConfig::CBENCH_ZLIB)
cbench_add_part(report cbench_stat cbench_pprof)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
cbench_embed(${CMAKE_CURRENT_BINARY_DIR}/assets/page_assets.h
    ${CMAKE_CURRENT_SOURCE_DIR}/report/page.css ${CMAKE_CURRENT_SOURCE_DIR}/report/page.js)
target_include_directories(cbench_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets)
cbench_add_part(runner cbench_report cbench_stat cbench_convert cbench_pprof
    PkgConfig::CBENCH_LIBELF)
target_compile_definitions(cbench_runner PRIVATE CBENCH_VERSION="${PROJECT_VERSION}"
    BIN_TO_LIB="${bin_to_lib}" BIN_TO_LIBEXEC="${bin_to_libexec}")

add_executable(cbench runner/main.c)
target_link_libraries(cbench PRIVATE cbench_runner)
add_executable(cbench::cbench ALIAS cbench)

add_executable(cbench-symbolize symbolize/main.c)
target_link_libraries(cbench-symbolize PRIVATE cbench_pprof)

# These two run beside the user's code: libc alone, and no lazy binding inside a timed loop.
file(GLOB sources CONFIGURE_DEPENDS worker/*.c)
add_executable(cbench-worker ${sources})
target_link_libraries(cbench-worker PRIVATE cbench_internal)

file(GLOB sources CONFIGURE_DEPENDS preload/*.c)
add_library(benchalloc SHARED ${sources})
target_link_libraries(benchalloc PRIVATE cbench_internal)
target_include_directories(benchalloc SYSTEM PRIVATE ${CBENCH_PROFILERS_INCLUDE_DIRS})
target_compile_definitions(benchalloc PRIVATE LIB_TO_LIBEXEC="${lib_to_libexec}")
add_dependencies(benchalloc cbench-symbolize)
target_compile_options(benchalloc PRIVATE -fvisibility=hidden -fno-builtin-malloc
    -fno-builtin-calloc -fno-builtin-realloc -fno-builtin-free
    -foptimize-sibling-calls) # preload/loading.c depends on it
target_link_options(benchalloc PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic-functions)

foreach(target cbench-worker benchalloc)
    # Their speed is part of every figure, so it does not depend on the build type.
    target_compile_options(${target} PRIVATE -O2 -fno-plt -fasynchronous-unwind-tables)
    target_link_options(${target} PRIVATE LINKER:-z,now)
    add_dependencies(cbench ${target})
endforeach()
