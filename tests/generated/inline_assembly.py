#!/usr/bin/env python3
"""Builds generated programs with inline assembly with and without fpcc, and runs both.

usage: tests/generated/inline_assembly.py FIRST_SEED COUNT [DIR]     with fpcc on PATH

Each program must fail to build with fpcc, or print what it prints without. One whose assembly
puts the frame register back must not be called wrong. DIR keeps the sources of those that do not.
"""

import collections
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

Machine = collections.namedtuple(
    "Machine", "frame spare move load store add stack syscall vector jump label")
MACHINES = {
    "x86_64": Machine(
        "rbp", "r11", "mov {1}, {0}", "mov ({1}), {0}", "mov {0}, ({1})", "add {1}, {0}", "rsp",
        ("syscall", "rax", "rdi", "rsi", "rdx", 1, 60),
        ("xmm7", "movq {0}, %%xmm7", "movq %%xmm7, {0}"), "jmp *{0}", "lea {1}(%%rip), {0}"),
    "aarch64": Machine(
        "x29", "x11", "mov {0}, {1}", "ldr {0}, [{1}]", "str {0}, [{1}]", "add {0}, {0}, {1}", "sp",
        ("svc 0", "x8", "x0", "x1", "x2", 64, 93),
        ("d7", "fmov d7, {0}", "fmov {0}, d7"), "br {0}", "adr {0}, {1}"),
    "riscv64": Machine(
        "s0", "t1", "mv {0}, {1}", "ld {0}, 0({1})", "sd {0}, 0({1})", "add {0}, {0}, {1}", "sp",
        ("ecall", "a7", "a0", "a1", "a2", 64, 93),
        ("ft7", "fmv.d.x ft7, {0}", "fmv.x.d {0}, ft7"), "jr {0}", "lla {0}, {1}"),
}

# What the compiler does around the assembly: declarations, and a statement that uses them after it.
SURROUNDINGS = [
    ("", ""),
    ("volatile long v = a + 1;", "r += v;"),
    ("volatile int v = a + 1;", "r += v;"),
    ("volatile char v[40]; v[a & 31] = 9;", "r += v[a & 31];"),
    ("volatile double v = a;", "r += (long)(v * 2);"),
    ("volatile long v[9000]; v[8999] = 3; v[0] = 4;", "r += v[8999] + v[0];"),
    ("long v = a;", "bump(&v); r += v;"),
    ("volatile long v;", "v = r; r += v;"),
    ("", "r += last;"),
    ("", "r += twice(a) + twice(r) + a;"),
    ("volatile long v = 5;", "if (a > 0) r += v;"),
    ("volatile long v = 5;", "for (long i = 0; i < a; i++) r += v;"),
    ("volatile long v = 5;", "switch (a) { case 0: r ^= 1; break; case 1: r *= 3; break;"
     " case 2: r -= 9; break; case 3: r += v; break; case 4: r = twice(r); break;"
     " case 5: r >>= 1; break; case 6: r |= 64; break; }"),
]
PLACES = ["{}", "if (a > 1) {{ {} }}", "for (long n = 0; n < a; n++) {{ {} }}",
          "switch (a) {{ case 0: r = 1; break; case 1: r = twice(4); break; case 2: r = twice(a);"
          " break; case 3: {} break; case 4: r = twice(7) + 1; break; case 5: r = ~a; break; }}"]


class Writer:
    """Each kind of assembly adds *p to r. Its method returns the statement."""

    def __init__(self, arch):
        self.arch, self.machine = arch, MACHINES[arch]
        self.frame, self.spare = self.name(self.machine.frame), self.name(self.machine.spare)
        self.stack = self.name(self.machine.stack)
        self.outside = ""

    def name(self, register):
        return f"%%{register}" if self.arch == "x86_64" else register

    def do(self, operation, *operands):
        return getattr(self.machine, operation).format(*operands)

    def statement(self, lines, clobbers, more_inputs=""):
        names = ", ".join(f'"{name}"' for name in ["memory", *clobbers])
        text = "\\n".join(lines)
        return f'{{ long t; __asm__ volatile("{text}" : "=&r"(t) : "r"(p){more_inputs}' \
            f" : {names}); r += t; }}"

    def through_frame(self):
        return [self.do("move", self.frame, "%1"), self.do("load", "%0", self.frame)]

    def borrowing(self, lines):
        return [self.do("move", self.spare, self.frame), *lines,
                self.do("move", self.frame, self.spare)]

    def declares_clobber(self):
        return self.statement(self.through_frame(), [self.machine.frame])

    def computes_in_it(self):
        lines = [self.do("load", self.frame, "%1"), self.do("move", "%0", self.frame)]
        return self.statement(lines, [self.machine.frame])

    def register_variable(self):
        return f'{{ register const long *q __asm__("{self.machine.frame}") = p; long t; __asm__ ' \
            f'volatile("{self.do("load", "%0", "%1")}" : "=r"(t) : "r"(q) : "memory"); r += t; }}'

    def restores_from_register(self):
        return self.statement(self.borrowing(self.through_frame()), [self.machine.spare])

    def restores_from_vector(self):
        vector, save, restore = self.machine.vector
        lines = [save.format(self.frame), *self.through_frame(), restore.format(self.frame)]
        return self.statement(lines, [vector])

    def restores_from_memory(self):
        lines = [self.do("store", self.frame, "%2"), *self.through_frame(),
                 self.do("load", self.frame, "%2")]
        return self.statement(lines, [], ', "r"(context)')

    def restores_then_clobbers(self):
        return self.restores_from_register() + self.declares_clobber()

    def borrows_with_variable(self):
        load = {"x86_64": "mov %2, %0", "aarch64": "ldr %0, %2", "riscv64": "ld %0, %2"}[self.arch]
        lines = [self.do("load", self.frame, "%1"), load, self.do("add", "%0", self.frame)]
        statement = self.statement(self.borrowing(lines), [self.machine.spare], ', "m"(zero)')
        return f"{{ volatile long zero = 0; {statement} }}"

    def saves_context(self):
        """A setjmp that declares the register changed, and a longjmp that does change it."""
        link = {"x86_64": "r10", "aarch64": "x10", "riscv64": "t2"}[self.arch]
        resume = [self.do("move", self.frame, self.stack), self.do("jump", self.name(link))]
        text = "\\n".join(resume).replace("%%", "%")
        self.outside = f'extern char resume[]; __asm__(".text\\nresume: {text}");'
        save = [self.do("label", self.name(link), "1f"), self.do("store", self.name(link), "%2"),
                self.do("move", self.spare, self.stack), self.do("store", self.spare, "%3"),
                self.do("jump", "%4"), "1:", self.do("load", "%0", "%1")]
        return self.statement(save, [self.machine.frame, self.machine.spare, link],
                              ', "r"(context), "r"(context + 1), "r"(resume)')

    def leaving_function(self, attribute, lines):
        text = "\\n".join(lines).replace("%%", "%")
        self.outside = f'__attribute__((noinline, {attribute})) long fetch(const long *p)' \
            f' {{ __asm__ volatile("{text}"); }}\n' \
            "__attribute__((used)) long fetch_plainly(const long *p) { return *p; }\n" \
            "long (*volatile fetcher)(const long *) = fetch;"
        return "r += fetcher(p);"

    def load_and_return(self):
        result, argument = {"x86_64": ("rax", "rdi"), "aarch64": ("x0", "x0"),
                            "riscv64": ("a0", "a0")}[self.arch]
        return [self.do("load", self.name(result), self.name(argument)), "ret"]

    def naked_function(self):
        return self.leaving_function("naked", self.load_and_return())

    def returns_by_itself(self):
        return self.leaving_function("used", self.load_and_return())

    def jumps_away(self):
        jump = {"x86_64": "jmp", "aarch64": "b", "riscv64": "j"}[self.arch]
        return self.leaving_function("used", [f"{jump} fetch_plainly"])


RIGHT_KINDS = ["restores_from_register", "restores_from_vector", "restores_from_memory"]
KINDS = RIGHT_KINDS + ["declares_clobber"] * 3 + [
    "computes_in_it", "register_variable", "restores_then_clobbers", "borrows_with_variable",
    "saves_context", "naked_function", "returns_by_itself", "jumps_away"]

PROGRAM = """
#define APART __attribute__((noinline))
long context[2];
volatile long three = 3;
APART long twice(long x) {{ return 2 * x + three; }}
APART void bump(long *x) {{ *x += three; }}
{outside}
APART long work(const long *p, long a, long b, long c, long d, long e, long f, long g, long last)
{{
    long r = b + c + d + e + f + g;
    {before}
    {assembly}
    {after}
    return r;
}}
static long call(long number, long first, long second, long third)
{{
    register long n __asm__("{call[1]}") = number, x __asm__("{call[2]}") = first;
    register long y __asm__("{call[3]}") = second, z __asm__("{call[4]}") = third;
    __asm__ volatile("{call[0]}" : "+r"(n), "+r"(x) : "r"(y), "r"(z) : "memory"{clobbers});
    return x;
}}
{aligned} void _start(void)
{{
    static long data[20000] = {{ [9990 ... 9999] = 7, [10000] = 40, [10001 ... 10010] = 11 }};
    long (*volatile worker)(const long *, long, long, long, long, long, long, long, long) = work;
    static long result;
    result = worker(data + 10000, three, 1, 2, 3, 4, 5, 6, 77);
    call({call[5]}, 1, (long)&result, sizeof(result));
    call({call[6]}, 0, 0, 0);
}}
"""


def generate(seed):
    """Returns the architecture, the kind, the command, the way to build, and the source."""
    choose = random.Random(seed).choice
    arch = list(MACHINES)[seed % 3]
    kind = choose(KINDS)
    writer = Writer(arch)
    before, after = choose(SURROUNDINGS)
    in_c = "r += *p;" * (2 if kind == "restores_then_clobbers" else 1)
    assembly = choose(PLACES).format(
        f"\n#ifdef IN_C\n{in_c}\n#else\n{getattr(writer, kind)()}\n#endif\n")
    is_x86 = arch == "x86_64"
    source = PROGRAM.format(
        outside=writer.outside, before=before, assembly=assembly, after=after,
        call=writer.machine.syscall, clobbers=', "rcx", "r11"' if is_x86 else "",
        aligned="__attribute__((force_align_arg_pointer))" if is_x86 else "")
    compiler = choose([[f"{arch}-linux-gnu-gcc"]] + [
        [clang, f"--target={arch}-linux-gnu"] for clang in ("clang-14", "clang-19")])
    command = [*compiler, choose(["-O1", "-O2", "-O2", "-Os"]), "-fomit-frame-pointer", "-w",
               *choose([[], [], ["-g"], ["-fno-asynchronous-unwind-tables"]])]
    ways = ["at once", "stripped", "object"] + ["lto"] * (is_x86 and kind != "saves_context")
    return arch, kind, command, choose(ways), source


def build_and_run(arch, command, way, wrapper, directory):
    """The program's output and status; or, if it did not build, the messages."""
    link = ["-nostdlib", "-static", "-o", "program"] + ["-Wl,--no-relax"] * (arch == "riscv64")
    # An object of clang's may be linked where there is no fpcc.
    linking = wrapper if command[0].endswith("gcc") else []
    steps = {
        "at once": [[*wrapper, *command, "a.c", *link]],
        "stripped": [[*wrapper, *command, "-s", "a.c", *link]],
        "object": [[*wrapper, *command, "-c", "a.c"], [*linking, *command, "-g0", "a.o", *link]],
        "lto": [[*wrapper, *command, "-flto", "a.c", *link]],
    }[way]
    for step in steps:
        done = subprocess.run(step, cwd=directory, capture_output=True, text=True)
        if done.returncode != 0:
            return done.stderr
    emulator = [] if arch == os.uname().machine else [f"qemu-{arch}"]
    done = subprocess.run(["timeout", "10", *emulator, "./program"], cwd=directory,
                          capture_output=True)
    return done.stdout, done.returncode


def try_seed(seed, directory):
    """Returns what became of the program, and whether that is a failure."""
    arch, kind, command, way, source = generate(seed)
    Path(directory, "a.c").write_text(f"// {kind}, {way}: {' '.join(command)}\n{source}")
    plain = build_and_run(arch, command, way, [], directory)
    if isinstance(plain, str) or plain[1] != 0:
        return "broken without fpcc too", False
    wrapped = build_and_run(arch, command, way, ["fpcc"], directory)
    if wrapped == plain:
        return "the same", False
    if not isinstance(wrapped, str):
        # Without frames, the compiler may pass an operand in the register that is borrowed.
        if wrapped == build_and_run(arch, [*command, "-DIN_C"], way, [], directory):
            return "right only with fpcc", False
        return f"WRONG: {kind}", True
    if "fpcc:" not in wrapped:
        return "refused by the compiler", False
    by_hand = [*command, "-fno-omit-frame-pointer"]
    by_hand += ["-mno-omit-leaf-frame-pointer"] * (command[0] != "riscv64-linux-gnu-gcc")
    if build_and_run(arch, by_hand, way, [], directory) != plain:
        return "refused by fpcc, and wrong with frames", False
    if "be wrong" not in wrapped:
        return f"refused by fpcc as compiled code without a frame: {kind}", False
    return f"refused by fpcc, though right on this run: {kind}", kind in RIGHT_KINDS


def main():
    first, count = int(sys.argv[1]), int(sys.argv[2])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    outcomes, failures = collections.Counter(), 0
    with tempfile.TemporaryDirectory() as directory:
        for seed in range(first, first + count):
            outcome, has_failed = try_seed(seed, directory)
            outcomes[outcome] += 1
            failures += has_failed
            source = Path(directory, "a.c").read_text()
            if has_failed:
                print(f"seed {seed}: {outcome}", source.splitlines()[0], flush=True)
            if has_failed and len(sys.argv) > 3:
                Path(sys.argv[3], f"{seed}.c").write_text(source)
    for outcome, number in outcomes.most_common():
        print(f"{number:6} {outcome}")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
