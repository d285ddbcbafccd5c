"""Container images: a real one, and generated ones of any size."""

import hashlib
import io
import json
import subprocess
import tarfile
from pathlib import Path

FILES_IN_PACKAGE = 50


def tar_of(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return stream.getvalue()


def generated_image(count, library):
    """As from `docker save`. A tenth of the files are `library`, and dpkg lists all but one."""
    path = Path(f"image-{count}.tar")
    if path.exists():
        return path
    lower = {}
    for package in range(count // FILES_IN_PACKAGE):
        files = {f"usr/lib/{package}-{i}.so" if i % 10 == 0 else f"usr/share/{package}/{i}":
                 library if i % 10 == 0 else b"text" for i in range(FILES_IN_PACKAGE)}
        sums = "".join(f"{hashlib.md5(data).hexdigest()}  {name}\n" for name, data in files.items())
        lower |= {**files, f"var/lib/dpkg/info/{package}.md5sums": sums.encode()}
    upper = {f"usr/share/{package}/.wh.1": b"" for package in range(count // FILES_IN_PACKAGE)}
    manifest = [{"Config": "config.json", "Layers": ["1/layer.tar", "2/layer.tar"]}]
    path.write_bytes(tar_of({"manifest.json": json.dumps(manifest).encode(),
                             "1/layer.tar": tar_of(lower),
                             "2/layer.tar": tar_of({**upper, "app/own.so": library})}))
    return path


def debian_image():
    """Debian 12 with gcc and one program that no package lists, as a tar file and with gzip."""
    plain, packed = Path("debian.tar"), Path("debian.tar.gz")
    if not packed.exists():
        subprocess.run(["mmdebstrap", "--quiet", "--variant=apt", "--include=gcc,libc6-dev",
                        '--customize-hook=cp "$1/usr/bin/ls" "$1/opt/own"', "bookworm", plain],
                       check=True)
        subprocess.run(["gzip", "--keep", plain], check=True)
    return plain, packed
