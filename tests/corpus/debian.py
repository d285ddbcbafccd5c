"""Fetches the ELF files of Debian's binary packages, of any suite and architecture."""

import hashlib
import shutil
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
PARTS = {"four-fifths": (1, 2, 3, 4), "last-fifth": (0,), "all": (0, 1, 2, 3, 4)}


@dataclass(frozen=True, order=True)
class Package:
    suite: str
    arch: str
    name: str

    def __str__(self) -> str:
        return f"{self.suite}/{self.arch}/{self.name}"


def read_list(path: Path) -> list[Package]:
    """A line `[SUITE ARCH]` is followed by names."""
    packages, heading = [], []
    for line in path.read_text().splitlines():
        if line.startswith("["):
            heading = line.strip("[]").split()
        elif not line.startswith("#"):
            packages += [Package(*heading, name) for name in line.split()]
    return packages


def fifth(package: Package) -> int:
    return hashlib.sha256(str(package).encode()).digest()[0] % 5


def mirror() -> str:
    """The one that this system's own release comes from."""
    targets = subprocess.run(["apt-get", "indextargets", "--format", "$(REPO_URI)",
                              "Label: Debian"], stdout=subprocess.PIPE, text=True,
                             check=True).stdout
    return targets.split()[0]


class Archive:
    """One suite for one architecture, through an apt with private state, which needs no root."""

    def __init__(self, directory: Path, suite: str, arch: str) -> None:
        self.directory = directory
        (directory / "lists/partial").mkdir(parents=True, exist_ok=True)
        (directory / "sources.list").write_text(
            f"deb [signed-by={KEYRING}] {mirror()} {suite} main\n")
        settings = {"Dir::Etc::SourceList": directory / "sources.list",
                    "Dir::Etc::SourceParts": "/nonexistent", "Dir::State": directory,
                    "Dir::State::status": "/dev/null", "Dir::Cache": directory,
                    "APT::Architecture": arch, "APT::Architectures": arch,
                    "APT::Sandbox::User": "root", "Acquire::Languages": "none",
                    "Acquire::Retries": 3}
        self.apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
        subprocess.run([*self.apt, "update"], check=True)

    def fetch(self, name: str, destination: Path) -> None:
        """`destination` gets the linked `files`, a -dev package's archives, and their `version`.

        It stays absent if apt fails.
        """
        partial = self.directory / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        (partial / "files").mkdir(parents=True)
        if subprocess.run([*self.apt, "download", name], cwd=partial).returncode != 0:
            return
        deb, = partial.glob("*.deb")
        with open(partial / "version", "wb") as version:
            subprocess.run(["dpkg-deb", "--field", deb, "Version"], stdout=version, check=True)
        extract_binaries(deb, partial / "files", name.endswith("-dev"))
        deb.unlink()
        destination.parent.mkdir(parents=True, exist_ok=True)
        partial.rename(destination)


def fetch(packages: list[Package], directory: Path) -> None:
    """Each package that `directory` lacks gets a folder there, named as the package prints."""
    archives = {}
    for package in packages:
        if not (directory / str(package)).exists():
            key = package.suite, package.arch
            if key not in archives:
                archives[key] = Archive(directory / "apt" / "-".join(key), *key)
            archives[key].fetch(package.name, directory / str(package))


def extract_binaries(deb: Path, directory: Path, keeps_archives: bool) -> None:
    with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", deb], stdout=subprocess.PIPE) as tool, \
            tarfile.open(fileobj=tool.stdout, mode="r|", bufsize=1 << 20) as members:
        for member in filter(tarfile.TarInfo.isreg, members):
            content = members.extractfile(member)
            header = content.read(18)
            path = directory / Path(member.name).name
            is_linked = header[:5] == b"\x7fELF\2" and header[16:] in (b"\2\0", b"\3\0")
            if (is_linked or keeps_archives and header.startswith(b"!<arch>")) and \
                    not path.exists():
                with open(path, "wb") as file:
                    file.write(header)
                    shutil.copyfileobj(content, file)
