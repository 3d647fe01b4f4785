# find_package(cbench) gives cbench::header, cbench::cbench and cbench_add_benchmark().
if(CMAKE_VERSION VERSION_LESS 3.13)
    set(cbench_FOUND FALSE)
    set(cbench_NOT_FOUND_MESSAGE "cbench needs CMake 3.13 or later")
    return()
endif()

# The prefix is reckoned from here, and /lib may be a link to /usr/lib.
get_filename_component(_cbench_dir "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_cbench_dir}/cbench-targets.cmake")
include("${_cbench_dir}/CbenchAddBenchmark.cmake")
unset(_cbench_dir)
