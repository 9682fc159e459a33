# libtraceseek: engine/, formats/ and index/, compiled once for both the static and shared library.
set(TRACESEEK_MODULES liblz4 libxxhash zlib)
pkg_check_modules(TRACESEEK_DEPS REQUIRED IMPORTED_TARGET GLOBAL ${TRACESEEK_MODULES})
# Index files hold XXH3 values, which changed from release to release until this one.
pkg_check_modules(TRACESEEK_STABLE_HASH REQUIRED libxxhash>=0.8.0)
# These are loaded when a question or a trace needs them, so only their headers are used.
pkg_check_modules(TRACESEEK_ON_DEMAND REQUIRED libpcre2-32 libzstd libarchive libelf libdw expat)
# The demangler comes only as a static library, which has no pkg-config file.
find_library(TRACESEEK_LIBIBERTY iberty REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/engine/*.c ${PROJECT_SOURCE_DIR}/formats/*.c
     ${PROJECT_SOURCE_DIR}/index/*.c)
add_library(traceseek_objects OBJECT ${sources})
set_target_properties(traceseek_objects PROPERTIES
                      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(traceseek_objects PRIVATE include ${PROJECT_SOURCE_DIR}
                           ${TRACESEEK_ON_DEMAND_INCLUDE_DIRS})
target_compile_definitions(traceseek_objects PRIVATE TS_VERSION="${PROJECT_VERSION}")
target_link_libraries(traceseek_objects PRIVATE PkgConfig::TRACESEEK_DEPS)

add_library(traceseek_static STATIC $<TARGET_OBJECTS:traceseek_objects>)
add_library(traceseek_shared SHARED $<TARGET_OBJECTS:traceseek_objects>)
set_target_properties(traceseek_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/traceseek.map)
target_link_options(traceseek_shared PRIVATE LINKER:--version-script=${version_script})
set_target_properties(traceseek_shared PROPERTIES LINK_DEPENDS ${version_script})
foreach(library traceseek_static traceseek_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME traceseek)
  target_include_directories(${library} PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE PkgConfig::TRACESEEK_DEPS Threads::Threads m
                        ${CMAKE_DL_LIBS} ${TRACESEEK_LIBIBERTY})
endforeach()
