# What is installed. No file records the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set_target_properties(cbench_header PROPERTIES EXPORT_NAME header)
install(TARGETS cbench cbench_header EXPORT cbench-targets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS benchalloc)
install(TARGETS cbench-worker cbench-symbolize DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/cbench)
install(FILES include/cbench.h include/benchalloc.h TYPE INCLUDE)

set(data ${CMAKE_INSTALL_DATAROOTDIR})
install(FILES LICENSE DESTINATION ${data}/doc/cbench)
install(FILES share/man/cbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES share/completions/cbench.bash
    DESTINATION ${data}/bash-completion/completions RENAME cbench)
install(FILES share/completions/_cbench DESTINATION ${data}/zsh/site-functions)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/cbench)
set(generated ${PROJECT_BINARY_DIR}/to-install)
write_basic_package_version_file(${generated}/cbench-config-version.cmake
    COMPATIBILITY AnyNewerVersion)
install(EXPORT cbench-targets NAMESPACE cbench:: DESTINATION ${package})
install(FILES cmake/cbench-config.cmake cmake/CbenchAddBenchmark.cmake
    ${generated}/cbench-config-version.cmake DESTINATION ${package})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_to_prefix)
foreach(dir BINDIR LIBDIR INCLUDEDIR)
    file(RELATIVE_PATH prefix_to_${dir} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${dir}})
endforeach()
configure_file(cmake/cbench.pc.in ${generated}/cbench.pc @ONLY)
install(FILES ${generated}/cbench.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(CODE "include([[${CMAKE_CURRENT_LIST_DIR}/LoaderCache.cmake]])
    cbench_refresh_loader_cache([[${CMAKE_INSTALL_LIBDIR}]])")
