pkg_check_modules(TRACESEEK_TEST_DEPS REQUIRED IMPORTED_TARGET criterion yajl expat)

# Without abort_on_error, Criterion passes a test that leaks. The others make allocations cheaper.
set(sanitizer_options ASAN_OPTIONS=abort_on_error=1:quarantine_size_mb=32:malloc_context_size=8)

# One program per folder, so that they build and run side by side. They may use internal headers.
function(add_library_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_support)
  add_test(NAME ${folder} COMMAND test_${folder})
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT ${sanitizer_options})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${sources})
target_compile_definitions(test_support PUBLIC TEST_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(test_support PUBLIC traceseek_static traceseek_generators
                      PkgConfig::TRACESEEK_DEPS PkgConfig::TRACESEEK_TEST_DEPS)

add_library_tests(engine)
add_library_tests(formats)
add_library_tests(index)
add_test(NAME against_perf COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/formats/perf/against_perf.py
                                   $<TARGET_FILE:traceseek>)
set_tests_properties(against_perf PROPERTIES SKIP_RETURN_CODE 77)
add_subdirectory(tools)
add_subdirectory(fuzz)
add_subdirectory(faults)
add_subdirectory(compat)
add_subdirectory(tutorial)
