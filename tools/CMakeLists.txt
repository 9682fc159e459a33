# The command. All of it but main() is a library, which the tests link too.
pkg_check_modules(TRACESEEK_CLI_DEPS REQUIRED IMPORTED_TARGET GLOBAL popt zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(traceseek_cli STATIC ${sources})
target_include_directories(traceseek_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(traceseek_cli PUBLIC traceseek_static PkgConfig::TRACESEEK_CLI_DEPS m)

add_executable(traceseek cli/main.c)
target_link_libraries(traceseek PRIVATE traceseek_cli)

if(SKBUILD OR BUILD_TESTING)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  add_subdirectory(package)
endif()
