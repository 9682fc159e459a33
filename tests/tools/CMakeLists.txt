file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(test_tools ${sources})
target_compile_definitions(test_tools PRIVATE TOOLS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                              TOOLS_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_tools PRIVATE traceseek_cli PkgConfig::TRACESEEK_TEST_DEPS)
add_dependencies(test_tools traceseek traceseek-generate)
add_test(NAME tools COMMAND test_tools)
set_tests_properties(tools PROPERTIES ENVIRONMENT ASAN_OPTIONS=abort_on_error=1)
