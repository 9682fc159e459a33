# shellcheck shell=bash
# For serve_test.c: a server of the test's own, which must end cleanly when the script does.

# serve WORD...: sets $server, $address, $port, $token, and $idle, its threads at the start.
serve() {
    mkfifo printed
    traceseek serve "$@" >printed &
    server=$!
    trap 'kill "$server"; wait "$server" || exit 99' EXIT
    read -r address <printed
    rm printed
    [[ $address =~ ^http://127\.0\.0\.1:([0-9]+)/([0-9a-f]{32})/$ ]]
    port=${BASH_REMATCH[1]} token=${BASH_REMATCH[2]}
    idle=$(threads)
    get ask?q=info >/dev/null
}

fetch() {
    curl --disable --silent --noproxy '*' --path-as-is "$@"
}

# get ROUTE [OPTION...]: the body.
get() {
    fetch --fail "$address$1" "${@:2}"
}

# ask ROUTE LINE [OPTION...]
ask() {
    get "$1" --get --data-urlencode "q=$2" "${@:3}"
}

# outcome ADDRESS [OPTION...]: the status, and the cause of a refusal.
outcome() {
    local status
    status=$(fetch --output body --write-out '%{http_code}' "$@")
    if [[ $status == 200 ]]; then echo 200; else echo "$status $(<body)"; fi
}

# begin ROUTE: sends a request, and leaves the answer unread on the descriptor $client.
begin() {
    exec {client}<>"/dev/tcp/127.0.0.1/$port"
    printf 'GET /%s/%s HTTP/1.1\r\nHost: localhost\r\n\r\n' "$token" "$1" >&"$client"
}

threads() {
    sed -n 's/^Threads:.//p' "/proc/$server/status"
}

# await_threads N: until the server has N threads more than at the start.
await_threads() {
    until (($(threads) == idle + $1)); do sleep 0.02; done
}
