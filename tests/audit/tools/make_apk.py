"""Writes a directory as a package of apk 3, which Debian has no program for.

usage: make_apk.py DIRECTORY none|deflate|zstd >FILE
"""
import os
import pathlib
import stat
import struct
import subprocess
import sys
import zlib

tree = bytearray(8)


def store(kind: int, data: bytes) -> int:
    tree.extend(bytes(-len(tree) % 4))
    tree.extend(data)
    return kind << 28 | len(tree) - len(data)


def text(data: bytes) -> int:
    return store(8, bytes([len(data)]) + data)


def slots(kind: int, values: list[int]) -> int:
    return store(kind, struct.pack(f"<{len(values) + 1}I", len(values) + 1, *values))


def block(kind: int, data: bytes, is_long: bool = False) -> bytes:
    header = (struct.pack("<IIQ", 3 << 30 | kind, 0, len(data) + 16) if is_long
              else struct.pack("<I", kind << 30 | len(data) + 4))
    return header + data + bytes(-len(header + data) % 8)


directories, blocks, first_names = [], [], {}
for directory, _, names in sorted(os.walk(sys.argv[1])):
    files = []
    for path in (pathlib.Path(directory, name) for name in sorted(names)):
        status, target = path.lstat(), 0
        if path.is_symlink():
            target = text(struct.pack("<H", stat.S_IFLNK) + bytes(path.readlink()))
        elif status.st_ino in first_names:
            target = text(struct.pack("<H", stat.S_IFREG) + first_names[status.st_ino])
        elif status.st_size:
            first_names[status.st_ino] = bytes(path.relative_to(sys.argv[1]))
            numbers = struct.pack("<II", len(directories) + 1, len(files) + 1)
            blocks.append(block(2, numbers + path.read_bytes(), len(blocks) % 2 == 1))
        size = store(2, struct.pack("<I", status.st_size)) if files else 1 << 28 | status.st_size
        files.append(slots(14, [text(path.name.encode()), 0, size, 0, 0, target]))
    name = os.path.relpath(directory, sys.argv[1]).encode()
    directories.append(slots(14, [0 if name == b"." else text(name), 0, slots(13, files)]))
tree[4:8] = struct.pack("<I", slots(14, [0, slots(13, directories)]))
package = b"ADB.pckg" + block(0, bytes(tree)) + block(1, b"signature") + b"".join(blocks)
if sys.argv[2] == "deflate":
    package = b"ADBd" + zlib.compress(package)[2:-4]
elif sys.argv[2] == "zstd":
    package = b"ADBc\2\3" + subprocess.check_output(["zstd"], input=package)
sys.stdout.buffer.write(package)
