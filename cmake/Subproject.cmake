# Inside another project, cbench sets aside what that one chose for its own code. What is set here
# is scoped to cbench's folder.

# project() lends our version to a parent that has none, and CPack would put that on its packages.
if("${${CMAKE_PROJECT_NAME}_VERSION}" STREQUAL "")
    foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
        unset(CMAKE_PROJECT_VERSION${part} CACHE)
    endforeach()
endif()

# Its headers could hide ours, and whatever the worker linked would win over the measured code.
set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "" LINK_LIBRARIES "")
# A parent that asks for a sanitized cbench, as the fuzzers do, means its options for it.
if(NOT CBENCH_SANITIZE)
    set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" LINK_OPTIONS "")
    # CMAKE_C_FLAGS still applies, since it may describe the target. A shim cannot be sanitized.
    add_compile_options(-fno-sanitize=all)
    add_link_options(-fno-sanitize=all)
endif()
if(NOT CBENCH_WERROR)
    add_compile_options(-w)
endif()

set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET default)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)

# The runner looks for the worker and the shim beside itself, by name.
foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" upper)
    set(folder ${PROJECT_BINARY_DIR})
    if(multi_config)
        string(APPEND folder /${config})
    endif()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${upper} ${folder})
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${upper} ${folder})
    set(CMAKE_${upper}_POSTFIX "")
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${upper} OFF)
endforeach()
