cmake_minimum_required(VERSION 3.21)
project(found LANGUAGES ${LANGUAGE})
enable_testing()

find_package(cbench ${WANTED} REQUIRED)
set_source_files_properties(../work_bench.c PROPERTIES LANGUAGE ${LANGUAGE})
cbench_add_benchmark(work ../work_bench.c)

add_library(by_hand MODULE ../work_bench.c)
target_link_libraries(by_hand PRIVATE cbench::header)
file(GENERATE OUTPUT runner.txt CONTENT $<TARGET_FILE:cbench::cbench>)
