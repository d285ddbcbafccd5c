"""Cuts a tar file short in many places, and fails unless fpcheck exits with 2 for each.

usage: cut_image.py FILE

The places are every 512th byte of the first MiB, and the boundaries of each member, also in the
plain tar files inside. Only a cut in the padding after the end marker loses nothing.
"""
import shutil
import subprocess
import sys
import tarfile
import tempfile

BLOCK = 512


def boundaries(archive: tarfile.TarFile, base: int, enters: bool) -> set[int]:
    found = set()
    for member in archive:
        end = member.offset_data + member.size + -member.size % BLOCK
        found |= {base + member.offset, base + member.offset_data, base + end}
        data = archive.extractfile(member) if enters and member.isreg() else None
        if data and data.read(BLOCK)[257:262] == b"ustar":
            data.seek(0)
            found |= boundaries(tarfile.open(fileobj=data), base + member.offset_data, False)
    return found


with tarfile.open(sys.argv[1], "r:") as image:
    places = boundaries(image, 0, True)
whole = max(places) + 2 * BLOCK
places |= {whole - BLOCK, *range(0, min(whole, 2**20), BLOCK)}
with tempfile.NamedTemporaryFile(dir=".") as copy:
    shutil.copyfile(sys.argv[1], copy.name)
    for place in [whole, *sorted(places, reverse=True)]:
        copy.truncate(place)
        status = subprocess.run(["fpcheck", "--unpackaged", copy.name], capture_output=True)
        if status.returncode != (0 if place == whole else 2):
            sys.exit(f"cut at {place} of {whole}: exit status {status.returncode}")
print(f"{len(places)} cuts were refused")
