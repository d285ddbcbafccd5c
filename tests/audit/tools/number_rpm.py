"""Rewrites an uncompressed .rpm with the payload of RPM 6, which rpm 4 writes only past 4 GiB.

usage: number_rpm.py FILE COMPRESSOR >NEW
"""
import pathlib
import subprocess
import sys


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


package = pathlib.Path(sys.argv[1]).read_bytes()
names = subprocess.check_output(["rpm", "--dbpath", pathlib.Path("db").absolute(), "-qlp",
                                 sys.argv[1]]).splitlines()
start = at = package.index(b"070701")
payload = b""
while True:
    size, name_size = (int(package[at + field:at + field + 8], 16) for field in (54, 94))
    name = package[at + 110:at + 109 + name_size]
    if name == b"TRAILER!!!":
        break
    at += len(padded(bytes(110 + name_size)))
    data = padded(package[at:at + size])
    payload += padded(b"07070X%08x" % names.index(name[1:])) + data
    at += len(data)
sys.stdout.buffer.write(
    package[:start] + subprocess.check_output([sys.argv[2]], input=payload + package[at:]))
