#!/usr/bin/env python3
"""Writes a perf.data, as `perf record -g -o -` would on any architecture, or a pprof profile.

usage: make_recording.py x86_64|aarch64|riscv64|pprof PROGRAM STACK... >FILE

A stack is a list such as leaf,main: a sample at the start of the first function, and for each of
the others the address after its first call. The program must be linked at a fixed address.
"""
import re
import struct
import subprocess
import sys

PID, BASE_SIZE = 7, 1 << 24
MMAP2, COMM, SAMPLE, EVENT, FEATURE = 10, 3, 9, 64, 80
IN_USER_SPACE, HAS_BUILD_ID, CONTEXT_USER, FEATURE_ARCH = 2, 1 << 14, 2**64 - 512, 6
IP_TID_CALLCHAIN = 0b100011


def output(*command: str) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def chain_of(listing: str, stack: str) -> list[int]:
    top, *callers = stack.split(",")
    after_call = r"\w+ <{}>:\n(?:.+\n)*?.*\s(?:callq?|blr?|jalr?)\s.*\n +(\w+):"
    return [int(re.search(pattern, listing)[1], 16) for pattern in
            (rf"(\w+) <{top}>:", *map(after_call.format, callers))]


def record(kind: int, flags: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, flags, 8 + len(body)) + body


def perf_data(arch: str, path: str, base: int, build_id: str, chains: list[list[int]]) -> bytes:
    return b"".join([
        b"PERFILE2", struct.pack("<Q", 16),
        record(EVENT, 0, struct.pack("<2I3Q32x", 1, 64, 0, 1000, IP_TID_CALLCHAIN)),
        record(FEATURE, 0, struct.pack("<QI8s", FEATURE_ARCH, 8, arch.encode())),
        record(COMM, 0, struct.pack("<2I8s", PID, PID, b"program")),
        record(MMAP2, IN_USER_SPACE | HAS_BUILD_ID,
               struct.pack("<2I3QI20s8x", PID, PID, base, BASE_SIZE, 0, len(build_id) // 2,
                           bytes.fromhex(build_id)) + path.encode() + b"\0"),
        *(record(SAMPLE, IN_USER_SPACE, struct.pack(f"<Q2I{len(chain) + 2}Q", chain[0], PID, PID,
                                                    len(chain) + 1, CONTEXT_USER, *chain))
          for chain in chains)])


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields: tuple[int, int | bytes]) -> bytes:
    return b"".join(varint(key << 3) + varint(value) if isinstance(value, int) else
                    varint(key << 3 | 2) + varint(len(value)) + value for key, value in fields)


def pprof(path: str, base: int, build_id: str, chains: list[list[int]]) -> bytes:
    """Each sample counts 3, and has the label tenant=blue. An address is its location's id."""
    strings = ["", "samples", "count", path, build_id, "tenant", "blue", "a comment"]
    return message(
        (1, message((1, 1), (2, 2))),
        *((2, message(*((1, address) for address in chain), (2, 3), (3, message((1, 5), (2, 6)))))
          for chain in chains),
        (3, message((1, 1), (2, base), (3, base + BASE_SIZE), (5, 3), (6, 4))),
        *((4, message((1, address), (2, 1), (3, address))) for address in set(sum(chains, []))),
        *((6, text.encode()) for text in strings), (13, 7))


def main(kind: str, path: str, *stacks: str) -> None:
    listing = output("llvm-objdump", "--disassemble", "--no-show-raw-insn", path)
    headers = output("llvm-readelf", "--segments", "--notes", path)
    facts = (path, int(re.search(r"LOAD +\w+ (\w+)", headers)[1], 16),
             re.search(r"Build ID: (\w+)", headers)[1],
             [chain_of(listing, stack) for stack in stacks])
    sys.stdout.buffer.write(pprof(*facts) if kind == "pprof" else perf_data(kind, *facts))


main(*sys.argv[1:])
