#!/usr/bin/env bash
# Runs the tests and gives the line coverage of engine/, formats/ and index/.
source tools/tasks/common.sh

need_to_test gcovr
# The fault tests' children end without exit(), and call __gcov_dump() if it is linked in.
configure build-coverage -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-Og --coverage' \
    -DCMAKE_EXE_LINKER_FLAGS=-Wl,--undefined=__gcov_dump \
    -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--exclude-libs,libgcov.a
cmake --build build-coverage --parallel "$(nproc)"
find build-coverage -name '*.gcda' -delete
status=0
(cd build-coverage && ctest --output-on-failure --parallel "$(nproc)" "$@") || status=$?

# Threads race on the counters, which leaves a few counts of branches below zero.
gcovr --gcov-ignore-parse-errors --root . --filter '(engine|formats|index)/' \
    --csv build-coverage/lines.csv --txt build-coverage/lines.txt build-coverage/engine
heading "Lines run"
awk -F, 'NR > 1 { sub("/.*", "/", $1); lines[$1] += $2; run[$1] += $3 }
         END { for (folder in lines)
                   printf "%-9s %5.1f%%  %d of %d\n", folder, 100 * run[folder] / lines[folder],
                          run[folder], lines[folder] }' build-coverage/lines.csv | sort
echo "build-coverage/lines.txt lists the others."
exit "$status"
