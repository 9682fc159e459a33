# What `cmake --install` and `cpack` give. No installed file names the prefix, so the tree can move.
include(CMakePackageConfigHelpers)

install(TARGETS traceseek)
install(FILES ${PROJECT_SOURCE_DIR}/engine/include/traceseek.h TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC PATTERN man EXCLUDE)
if(TRACESEEK_NOTICES)
  install(DIRECTORY ${TRACESEEK_NOTICES}/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices)
endif()
install(FILES ../completion/traceseek.bash RENAME traceseek
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
set(zsh_folders site-functions)
if(EXISTS /etc/debian_version)
  list(APPEND zsh_folders vendor-completions) # under /usr, Debian's zsh looks only there
endif()
foreach(folder ${zsh_folders})
  install(FILES ../completion/traceseek.zsh RENAME _traceseek
          DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

# The CMake package. Each library has its own export, since only the static one needs others.
get_directory_property(modules DIRECTORY ${PROJECT_SOURCE_DIR}/engine DEFINITION TRACESEEK_MODULES)
list(JOIN modules " " modules)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/traceseek)
set_target_properties(traceseek_shared PROPERTIES EXPORT_NAME traceseek)
set_target_properties(traceseek_static PROPERTIES EXPORT_NAME static)
foreach(kind shared static)
  install(TARGETS traceseek_${kind} EXPORT traceseek-${kind})
  install(EXPORT traceseek-${kind} NAMESPACE traceseek:: DESTINATION ${package_dir})
endforeach()
configure_file(traceseek-config.cmake.in traceseek-config.cmake @ONLY)
write_basic_package_version_file(traceseek-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/traceseek-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/traceseek-config-version.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(traceseek.pc.in traceseek.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/traceseek.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

find_program(SCDOC scdoc)
if(SCDOC)
  foreach(section 1 3)
    set(source ${PROJECT_SOURCE_DIR}/docs/man/traceseek.${section}.scd)
    set(page ${CMAKE_CURRENT_BINARY_DIR}/traceseek.${section})
    add_custom_command(OUTPUT ${page} COMMAND ${SCDOC} < ${source} > ${page} DEPENDS ${source})
    add_custom_target(manual${section} ALL DEPENDS ${page})
    install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
  endforeach()
else()
  message(STATUS "scdoc not found: the manual pages will not be built")
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The traceseek project")
set(CPACK_PACKAGE_DESCRIPTION
    "Reads a trace once, leaves a compact index beside it, and answers by time, thread or name.")
set(CPACK_PACKAGE_FILE_NAME traceseek-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded on demand, so dpkg-shlibdeps does not see them. ISA-L only makes gzip faster.
set(on_demand libpcre2-32-0 libzstd1 libexpat1 "libarchive13 | libarchive13t64" "libelf1 | libelf1t64"
              "libdw1 | libdw1t64" "libmicrohttpd12 | libmicrohttpd12t64")
list(JOIN on_demand ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libisal2)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
