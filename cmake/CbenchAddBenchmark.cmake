# cbench_add_benchmark(name sources...) builds libname.so, a library for cbench to load, and adds
# the test name.smoke, which runs each of its benchmarks for one iteration.
function(cbench_add_benchmark name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE cbench::header)
    # Without these two, a shared object neither inlines nor directly calls its own functions, and
    # runs slower than the same code in a program.
    target_compile_options(${name} PRIVATE -fno-semantic-interposition)
    target_link_options(${name} PRIVATE LINKER:-Bsymbolic-functions)
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER "${config}" upper)
        set_target_properties(${name} PROPERTIES ${upper}_POSTFIX "")
    endforeach()

    # CTest builds nothing, so whatever builds the library must build the runner.
    add_dependencies(${name} cbench::cbench)
    set(emulator "")
    if(CMAKE_CROSSCOMPILING)
        set(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
    endif()
    add_test(NAME ${name}.smoke
        COMMAND ${emulator} $<TARGET_FILE:cbench::cbench> -benchtime 1x $<TARGET_FILE:${name}>)
    set_tests_properties(${name}.smoke PROPERTIES LABELS cbench)
    if(CMAKE_CROSSCOMPILING AND NOT emulator)
        set_tests_properties(${name}.smoke PROPERTIES DISABLED ON)
    endif()
endfunction()
