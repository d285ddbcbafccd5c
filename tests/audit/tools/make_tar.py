"""Writes a tar file member by member, however odd they are.

usage: make_tar.py FILE MEMBER...

A MEMBER is NAME=SOURCE, NAME->TARGET (a symbolic link), NAME=>TARGET (a hard link), NAME/ or an
empty NAME. NAME=SOURCE:SIZE claims that size, and ends the archive after the source's bytes.
"""
import pathlib
import sys
import tarfile


def member(word: str) -> tuple[bytes, bool]:
    """The member's blocks, and whether its size is true."""
    for mark, kind in (("->", tarfile.SYMTYPE), ("=>", tarfile.LNKTYPE)):
        if mark in word:
            name, target = word.split(mark)
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, target
            return link.tobuf(tarfile.GNU_FORMAT), True
    name, _, rest = word.partition("=")
    source, _, size = rest.partition(":")
    data = pathlib.Path(source).read_bytes() if source else b""
    info = tarfile.TarInfo(name)
    info.type = tarfile.DIRTYPE if name.endswith("/") else tarfile.REGTYPE
    info.size = int(size) if size else len(data)
    return info.tobuf(tarfile.GNU_FORMAT) + data + bytes(-len(data) % 512), not size


members = [member(word) for word in sys.argv[2:]]
ending = bytes(1024) if all(is_true for _, is_true in members) else b""
pathlib.Path(sys.argv[1]).write_bytes(b"".join(blocks for blocks, _ in members) + ending)
