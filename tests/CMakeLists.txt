# Every unit/*_test.c is a cmocka program and every e2e/test_*.py a pytest module; each becomes one
# CTest test. A missing framework must not stop a build, nor let the suite pass with tests absent,
# so it becomes one failing test that names it.
function(cbench_missing_framework name advice)
    message(STATUS "Tests: ${name} not found; ${advice}")
    add_test(NAME missing_${name}
        COMMAND sh -c "echo '${name} not found: ${advice}'; exit 1")
endfunction()

# Appends to `out` the static libraries named cbench_* that are defined in or below `dir`.
function(cbench_collect_libraries dir out)
    get_directory_property(targets DIRECTORY ${dir} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        if(type STREQUAL "STATIC_LIBRARY" AND target MATCHES "^cbench_")
            list(APPEND ${out} ${target})
        endif()
    endforeach()
    get_directory_property(subdirs DIRECTORY ${dir} SUBDIRECTORIES)
    foreach(subdir IN LISTS subdirs)
        cbench_collect_libraries(${subdir} ${out})
    endforeach()
    set(${out} ${${out}} PARENT_SCOPE)
endfunction()

function(cbench_add_unit_test source)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE
        ${ARGN} cbench::header cbench_options cbench_sanitizers PkgConfig::CMOCKA Threads::Threads m)
    target_include_directories(${name} PRIVATE
        ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests/unit)
    target_compile_definitions(${name} PRIVATE TESTDATA="${PROJECT_SOURCE_DIR}/testdata")
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 120)
endfunction()

function(cbench_add_e2e_test module python)
    cmake_path(GET module STEM name)
    add_test(NAME ${name} COMMAND ${python} -B -m pytest ${module})
    set_tests_properties(${name} PROPERTIES LABELS e2e TIMEOUT 600
        ENVIRONMENT "CBENCH_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

# The system's Python goes first: that is where a distribution's pytest package lands.
function(cbench_find_pytest out)
    foreach(python /usr/bin/python3 python3)
        execute_process(COMMAND ${python} -c "import pytest"
            RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
        if(status EQUAL 0)
            set(${out} ${python} PARENT_SCOPE)
            return()
        endif()
    endforeach()
endfunction()

pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
if(CMOCKA_FOUND)
    cbench_collect_libraries(${PROJECT_SOURCE_DIR}/src libraries)
    file(GLOB sources CONFIGURE_DEPENDS unit/*_test.c)
    foreach(source IN LISTS sources)
        cbench_add_unit_test(${source} ${libraries})
    endforeach()
    if(TARGET decode_generator)
        file(GLOB sources CONFIGURE_DEPENDS decode/*_test.c)
        foreach(source IN LISTS sources)
            cbench_add_unit_test(${source} decode_generator decode_fixtures)
        endforeach()
    endif()
else()
    cbench_missing_framework(cmocka "scripts/test installs it")
endif()

cbench_find_pytest(python)
if(python)
    file(GLOB modules CONFIGURE_DEPENDS e2e/test_*.py)
    foreach(module IN LISTS modules)
        cbench_add_e2e_test(${module} ${python})
    endforeach()
else()
    cbench_missing_framework(pytest "scripts/test installs it")
endif()
