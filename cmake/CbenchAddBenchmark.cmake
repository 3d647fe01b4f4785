# cbench_add_benchmark(name sources...) builds libname.so, a library for cbench to load.
function(cbench_add_benchmark name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE cbench::header)
    # Without these two, a shared object neither inlines nor directly calls its own functions, and
    # runs slower than the same code in a program.
    target_compile_options(${name} PRIVATE -fno-semantic-interposition)
    target_link_options(${name} PRIVATE LINKER:-Bsymbolic-functions)
endfunction()
