"""Command lines with the output that they once gave, and whether new output still agrees."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

ANY = "*"
# Their values are for people, or tell of the index's insides.
UNPROMISED = re.compile(
    r'("(?:index|index_bytes|header|warnings|error|blocks|blocks_decoded|bytes_decoded|seconds)":)'
)

# get TRACE ROUTE LINE: asks a server of this command's own.
PRELUDE = """
get() (
    coproc server { exec traceseek serve "$1" --port 0 2>/dev/null; }
    pid=$server_PID
    trap 'kill "$pid"; wait "$pid"' EXIT
    read -r address <&"${server[0]}"
    curl --disable --silent --noproxy '*' --get "$address$2" --data-urlencode "q=$3" "${@:4}"
)
"""


@dataclass
class Exchange:
    remarks: str
    command: str
    output: str  # ends with "[exit N]" unless the command succeeded

    def __str__(self) -> str:
        return f"{self.remarks}$ {self.command}\n{self.output}"


def read(path: Path) -> list[Exchange]:
    pattern = r"((?:^(?:#.*)?\n)*)^\$ (.*)\n((?:^(?![#$] ).+\n)*)"
    return [Exchange(*parts) for parts in re.findall(pattern, path.read_text(), re.MULTILINE)]


def run(command: str, program: Path, folder: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if "TRACESEEK" not in name}
    environment["PATH"] = f"{program.parent}:{environment['PATH']}"
    words = ["bash", "-o", "pipefail", "-c", PRELUDE + command]
    done = subprocess.run(
        words, cwd=folder, env=environment, input="", capture_output=True, encoding="utf-8"
    )
    return done.stdout + (f"[exit {done.returncode}]\n" if done.returncode else "")


def without_unpromised(output: str) -> str:
    kept = ""
    while found := UNPROMISED.search(output):
        _, end = json.JSONDecoder().raw_decode(output, found.end())
        kept += f'{output[: found.end()]}"{ANY}"'
        output = output[end:]
    return kept + output


def value_agrees(old: object, new: object) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and value_agrees(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(value_agrees, old, new))
    return old == ANY or (type(old) is type(new) and old == new)


def agrees(old: str, new: str) -> bool:
    try:
        return value_agrees(json.loads(old), json.loads(new))
    except ValueError:
        pass
    old_lines, new_lines = old.splitlines(), new.splitlines()
    if len(old_lines) == len(new_lines) == 1:
        return old_lines == new_lines or ("," in old and new.startswith(old_lines[0] + ","))
    return len(old_lines) == len(new_lines) and all(map(agrees, old_lines, new_lines))


def check_comparison() -> None:
    """A comparison that accepted everything would guard nothing."""
    assert agrees('{"a":1,"b":"*"}\nx,y\n', '{"c":3,"b":[2],"a":1}\nx,y,z\n')
    for broken in ('{"b":1}\n', '{"a":2}\n', '{"a":1.0}\n', '{"a":1}\n[exit 1]\n', ""):
        assert not agrees('{"a":1}\n', broken), broken
    assert not agrees("x,y\n", "x,z,y\n")
