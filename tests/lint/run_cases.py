#!/usr/bin/env python3
"""Runs `fpcheck lint` on the cases of one file, as written and as other editors would save them.

usage: run_cases.py CASES DIR

"=== title" starts a case, and "--- path" one of its files. A line that must get findings ends
with "  <- rule...". No other line may get one. The files are left below DIR.
"""
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Callable

Finding = tuple[str, int, str]
KEYWORD = re.compile(r"^(FROM|RUN|ENV|ARG|COPY|CMD|ENTRYPOINT|SHELL)\b| AS ", re.MULTILINE)

SPELLINGS: dict[str, Callable[[str], str]] = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "lower-case": lambda text: KEYWORD.sub(lambda word: word[0].lower(), text),
    "no-last-newline": lambda text: text.rstrip("\n"),
}


def parse(cases: str) -> tuple[dict[str, str], set[Finding]]:
    files: dict[str, str] = {}
    expected: set[Finding] = set()
    title = path = ""
    for line in cases.splitlines():
        if line.startswith("=== "):
            title, path = line[4:].replace("/", " "), ""
            assert f"{title}/.git" not in files, f"two cases are called {title}"
            # So that no case sees the files around it.
            files[f"{title}/.git"] = ""
        elif line.startswith("--- "):
            path = f"{title}/{line[4:]}"
            files[path] = ""
        elif path:
            text, _, rules = line.partition("  <- ")
            files[path] += text + "\n"
            expected |= {(path, files[path].count("\n"), rule) for rule in rules.split()}
    return files, expected


def lint(root: Path, files: dict[str, str]) -> set[Finding]:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    run = subprocess.run(["fpcheck", "lint", "--format=json"], cwd=root, stdout=subprocess.PIPE)
    assert run.returncode == 1, f"exit status {run.returncode}"
    reports = json.loads(run.stdout)["files"]
    unread = {path for path in files if not path.endswith((".git", ".ini"))}
    unread -= {report["path"] for report in reports}
    assert not unread, f"not checked: {unread}"
    return {(report["path"], finding["line"], finding["rule"])
            for report in reports for finding in report["findings"]}


def main() -> int:
    files, expected = parse(Path(sys.argv[1]).read_text())
    for name, spell in SPELLINGS.items():
        found = lint(Path(sys.argv[2], name), {path: spell(text) for path, text in files.items()})
        for finding in sorted(found ^ expected):
            print(name, "false alarm:" if finding in found else "missed:", *finding)
        if found != expected:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
