# What was released is kept: see README.md.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME compat_symbols
         COMMAND bash -o pipefail -c
                 "${CMAKE_NM} -D --defined-only --format=posix \"$0\" | grep -o '^[a-z][a-z0-9_]*' | LC_ALL=C sort | diff \"$1\" -"
                 $<TARGET_FILE:traceseek_shared> ${CMAKE_CURRENT_SOURCE_DIR}/exported_symbols.txt)

# Whoever links the static library gets all of its names, so each has a prefix of ours.
add_test(NAME compat_static_symbols
         COMMAND bash -o pipefail -c
                 "${CMAKE_NM} -g --defined-only --format=posix \"$0\" | awk 'NF > 1 && !/^(ts_|tseek_|__)/ { print; foreign = 1 } END { exit foreign }'"
                 $<TARGET_FILE:traceseek_static>)

add_test(NAME compat_commands COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/released.py
                                      check $<TARGET_FILE:traceseek>)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */program.c)
foreach(program ${programs})
  get_filename_component(release ${program} DIRECTORY)
  add_executable(compat_${release} ${program})
  target_link_libraries(compat_${release} PRIVATE traceseek_shared)
  add_test(NAME compat_program_${release}
           COMMAND compat_${release} ${CMAKE_CURRENT_SOURCE_DIR}/traces/job.json
                   ${CMAKE_CURRENT_BINARY_DIR}/indexes)
endforeach()
