"""What the corpus is built from: packages, compilers and flags."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Package:
    name: str  # of the Debian source package
    sources: tuple[str, ...]  # globs
    flags: str = ""
    excluded: str = "^$"  # a regular expression for file names
    is_program: bool = False  # otherwise a shared library

    @property
    def is_cxx(self) -> bool:
        return not self.sources[0].endswith(".c")


@dataclass(frozen=True)
class Toolchain:
    name: str
    arch: str
    cc: str
    cxx: str
    link_flags: str = ""

    @property
    def is_clang(self) -> bool:
        return self.name.startswith("clang")

    @property
    def frame_flags(self) -> str:
        leaf = self.is_clang or self.arch != "riscv64"
        return "-fno-omit-frame-pointer" + " -mno-omit-leaf-frame-pointer" * leaf


@dataclass(frozen=True)
class Build:
    package: Package
    toolchain: Toolchain
    variant: str
    flags: str
    framed: bool

    @property
    def file_name(self) -> str:
        parts = (self.toolchain.arch, self.toolchain.name, self.variant, self.package.name)
        return "_".join(parts) + (".framed" if self.framed else ".frameless")


LUA = Package("lua5.4", ("src/*.c",), "-DLUA_USE_POSIX", "^luac", is_program=True)
ZLIB = Package("zlib", ("*.c",), "-DHAVE_UNISTD_H")
TINYXML2 = Package("tinyxml2", ("tinyxml2.cpp", "xmltest.cpp"), is_program=True)
JSONCPP = Package("libjsoncpp", ("src/lib_json/*.cpp",), "-Iinclude")
GOOGLETEST = Package("googletest", ("googletest/src/gtest-all.cc", "googlemock/src/gmock-all.cc"),
                     "-Igoogletest -Igoogletest/include -Igooglemock -Igooglemock/include")
C_PACKAGES = (
    LUA,
    Package("bzip2", ("*.c",), excluded="recover|dlltest|mk251|spewG|unzcrash", is_program=True),
    ZLIB,
    Package("lzo2", ("src/*.c",), "-Iinclude"),
    Package("libyaml", ("src/*.c",), "-Iinclude -DYAML_VERSION_STRING=\"0\" -DYAML_VERSION_MAJOR=0 "
            "-DYAML_VERSION_MINOR=0 -DYAML_VERSION_PATCH=0"),
)
CXX_PACKAGES = (
    Package("pugixml", ("src/pugixml.cpp",)),
    GOOGLETEST,
    JSONCPP,
    Package("fmtlib", ("src/format.cc", "src/os.cc"), "-Iinclude"),
    Package("re2", ("re2/*.cc", "util/rune.cc", "util/strutil.cc"), "-I."),
    TINYXML2,
    Package("yaml-cpp", ("src/*.cpp",), "-Iinclude -include cstdint"),
)
LEVELS = {"O0": "-O0", "O1": "-O1", "O2": "-O2", "O3": "-O3", "Os": "-Os", "lto": "-O2 -flto"}

NO_TABLES = "-fno-asynchronous-unwind-tables -fno-unwind-tables -fno-exceptions"
HARDENED = "-O2 -fstack-protector-strong -fstack-clash-protection -fno-plt"

# Flags that change the shape of prologues, calls or tables, by architecture and compiler.
VARIANTS = {
    ("x86_64", "gcc"): {
        "no-tables": f"-O2 {NO_TABLES}",
        "hardened": f"{HARDENED} -fcf-protection ",
        "thunks": "-O2 -mindirect-branch=thunk -mfunction-return=thunk-inline",
        "fentry": "-O2 -pg -mfentry",
        "realigned": "-O3 -march=skylake-avx512 -mforce-drap -mincoming-stack-boundary=3",
    },
    ("x86_64", "clang"): {
        "no-tables": f"-O2 {NO_TABLES}",
        "hardened": f"{HARDENED} -fcf-protection",
        "thunks": "-Oz -mretpoline",
    },
    ("aarch64", "gcc"): {
        "no-tables": f"-O2 {NO_TABLES}",
        "hardened": f"{HARDENED} -mbranch-protection=standard -freorder-blocks-and-partition",
    },
    ("aarch64", "clang"): {
        "no-tables": f"-O2 {NO_TABLES}",
        "outlined": "-Oz -mbranch-protection=standard",
    },
    ("riscv64", "gcc"): {"save-restore": "-Os -msave-restore -fasynchronous-unwind-tables"},
    ("riscv64", "clang"): {"outlined": "-Oz -msave-restore -mllvm -enable-machine-outliner"},
}


def toolchains(conda_prefix: str) -> Iterator[Toolchain]:
    conda = f"{conda_prefix}/bin/x86_64-conda-linux-gnu-"
    yield Toolchain("gcc-conda", "x86_64", conda + "gcc", conda + "g++")
    for arch in ("x86_64", "aarch64", "riscv64"):
        triplet = f"{arch}-linux-gnu"
        yield Toolchain("gcc-12", arch, f"{triplet}-gcc-12", f"{triplet}-g++-12")
        for version in (14, 19):
            # lld 14 cannot relax RISC-V code.
            linker = 19 if arch == "riscv64" else version
            yield Toolchain(f"clang-{version}", arch, f"clang-{version} --target={triplet}",
                            f"clang++-{version} --target={triplet}", f"-fuse-ld=lld-{linker}")


def builds(conda_prefix: str) -> Iterator[Build]:
    """Every compiler at every level, with the packages taking turns."""
    c_packages, cxx_packages = itertools.cycle(C_PACKAGES), itertools.cycle(CXX_PACKAGES)
    more_packages = itertools.cycle(CXX_PACKAGES[3:] + CXX_PACKAGES[:3])
    for toolchain in toolchains(conda_prefix):
        for level, flags in LEVELS.items():
            for package in (next(c_packages), next(cxx_packages)):
                yield Build(package, toolchain, level, flags, framed=True)
                if toolchain.arch == "x86_64" or level == "O2":
                    yield Build(package, toolchain, level, flags, framed=False)
            yield Build(next(more_packages), toolchain, level, flags, framed=True)
        yield Build(GOOGLETEST, toolchain, "no-inline", "-O1 -fno-inline", framed=True)
        family = "clang" if toolchain.is_clang else "gcc"
        for variant, flags in VARIANTS[toolchain.arch, family].items():
            # A program built with -pg would hold glibc's frameless start file for profiling.
            for package in (ZLIB if "-pg" in flags else LUA,
                            TINYXML2 if "no-exceptions" in flags else JSONCPP):
                yield Build(package, toolchain, variant, flags, framed=True)
