# The command. All of it but main() is a library, which the tests link too.
pkg_check_modules(TRACESEEK_CLI_DEPS REQUIRED IMPORTED_TARGET GLOBAL popt zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(traceseek_cli STATIC ${sources})
target_include_directories(traceseek_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(traceseek_cli PUBLIC traceseek_static PkgConfig::TRACESEEK_CLI_DEPS m)

# `serve` loads libmicrohttpd when it runs, so only the header is used here. It embeds its page.
pkg_check_modules(TRACESEEK_HTTP REQUIRED libmicrohttpd>=0.9.71)
file(GLOB_RECURSE page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(OUTPUT page_files.c DEPENDS embed.cmake link_modules.cmake ${page} VERBATIM
                   COMMAND ${CMAKE_COMMAND} "-DFILES=${page}" -DOUTPUT=page_files.c
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
target_sources(traceseek_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
target_include_directories(traceseek_cli PRIVATE ${TRACESEEK_HTTP_INCLUDE_DIRS})
target_link_libraries(traceseek_cli PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_executable(traceseek cli/main.c)
target_link_libraries(traceseek PRIVATE traceseek_cli)
# musl takes the stack size of new threads from here, and those of `serve` answer questions.
target_link_options(traceseek PRIVATE LINKER:-z,stack-size=8388608)

if(SKBUILD OR BUILD_TESTING)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  add_subdirectory(package)
endif()
