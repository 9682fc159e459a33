"""Fits a stored index to a copy of its trace, following docs/index-format.md."""

import ctypes
import ctypes.util
import struct
from pathlib import Path

PAGE = 4096

xxh3 = ctypes.CDLL(ctypes.util.find_library("xxhash") or "libxxhash.so.0").XXH3_64bits
xxh3.argtypes = (ctypes.c_char_p, ctypes.c_size_t)
xxh3.restype = ctypes.c_uint64


def take_varint(index: bytearray, at: int) -> tuple[int, int]:
    value = shift = 0
    while index[at] & 0x80:
        value |= (index[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return value | index[at] << shift, at + 1


def take_text(index: bytearray, at: int) -> tuple[bytearray, int]:
    size, at = take_varint(index, at)
    return index[at : at + size], at + size


def restamp(index: bytearray, trace: Path) -> None:
    at, size = struct.unpack_from("<QQ", index, index.index(b"IDEN") + 8)
    end = at + size
    _reader, at = take_text(index, at)
    _revision, at = take_varint(index, at)
    _options, at = take_text(index, at)
    while at < end:
        kind, at = take_varint(index, at)
        name, at = take_text(index, at)
        if kind == 0:
            file = (trace / name[:-1].decode()).stat()
            struct.pack_into("<QQQ", index, at + 8, file.st_ino, file.st_mtime_ns, file.st_ctime_ns)
        at += 40


def fitted(stored: bytes, trace: Path) -> bytes:
    build, size = struct.unpack_from("<QQ", stored, 16)
    index = bytearray(stored)
    restamp(index, trace)
    for page, first in enumerate(range(0, size, PAGE)):
        content = bytes(index[first : min(first + PAGE, size)])
        checksum = xxh3(content, len(content)) ^ (build + page * 0x9E3779B97F4A7C15) % 2**64
        struct.pack_into("<Q", index, size + 8 * page, checksum)
    return bytes(index)
