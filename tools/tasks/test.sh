#!/usr/bin/env bash
# Builds and runs all tests, optimised and under ASan and UBSan. Arguments go to ctest.
source tools/tasks/common.sh

build_and_test() {
    cmake --build "$1" --parallel "$(nproc)"
    (cd "$1" && ctest --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:2}")
}

need_to_test chromium-headless-shell firefox-esr
need_node_modules

heading "Release"
configure_release
build_and_test build-release "$@"
# Python's tests keep one core busy, so the next build goes on beside them.
(($#)) || tools/dev python &
python_tests=$!

heading "AddressSanitizer and UndefinedBehaviorSanitizer"
configure_sanitized
build_and_test build-sanitize "$@"
wait "$python_tests"

if ((!$#)); then
    heading "ThreadSanitizer"
    configure build-threads -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-g1 \
        -DTRACESEEK_SANITIZE=thread
    cmake --build build-threads --parallel "$(nproc)" --target test_threads
    # Older runtimes crash where the kernel randomises addresses widely; containers may forbid this.
    launcher=(setarch --addr-no-randomize)
    "${launcher[@]}" true 2>/dev/null || launcher=()
    TSAN_OPTIONS=halt_on_error=1 "${launcher[@]}" build-threads/test_threads
fi
