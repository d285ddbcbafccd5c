#!/usr/bin/env bats
# What fpenv says when its command has ended, and how it stands in for that command meanwhile.
# shellcheck disable=SC2016 # the inner shells expand these

load helpers

setup() {
	enter_sandbox
	write_program
	gcc -shared old.o -o ../addon.node
	chmod -x ../addon.node
}

@test "a program that was built before is named once, and so is one that was built in between" {
	printf '%s\n' 'main: main.o old.o' >Makefile
	make
	run -0 fpenv make -s
	says "fpenv: warning: 1 file breaks stacks" "(unseen)" "main: 1 function"
	silently fpenv make -s
	gcc main.o old.o -o later
	run -0 fpenv make -s
	[[ $output == *later:* && $output != *main:* ]]
}

@test "an unpacked library is named, in a few lines however many there are, and stays" {
	silently fpenv true
	run -7 fpenv sh -c 'mkdir -p a/b; for n in 1 2 3 4 5 6 7; do cp ../addon.node "a/b/$1$n.node"; done
		exit 7' sh $'\e'
	says "7 files break stacks" 'a/b/\x1b1.node: 1 function' "and 2 more"
	((${#lines[@]} == 8))
	[[ $(find a -type f | wc -l) == 7 ]]
}

@test "so is an old file whose directory is moved in, and one in a directory that is made anew" {
	mkdir ../vendor
	mv ../addon.node ../vendor
	silently fpenv true
	run -0 fpenv mv ../vendor .
	says vendor/addon.node
	silently fpenv true
	run -0 fpenv sh -c 'cd ..; mv work old; mkdir work; cp old/vendor/addon.node work/new.node'
	says " new.node"
}

@test "in a home directory only new files are named" {
	cp ../addon.node old.node
	until [[ new.node -nt old.node ]]; do cp ../addon.node new.node; done
	HOME=$PWD run -0 fpenv cp ../addon.node new.node
	says "1 file" new.node
}

@test "in the presets it is an error, each time, until the file is exempt" {
	cp ../addon.node .
	run -0 fpenv true
	export FPCC_CONFIG=$ROOT/config/profiling.ini
	grep -x 'unseen = error' "$ROOT/config/buildroot.ini"
	run -1 fpenv true
	says "fpenv: error:" addon.node
	run -1 fpenv true
	run -3 fpenv sh -c 'exit 3'
	FPCC_MODE=warn run -0 fpenv true
	says "fpenv: warning:"
	FPCC_MODE=inject silently fpenv true
	printf '%s\n' '[exempt addon]' 'output = addon.node' 'reason = bought' >.fpcc.ini
	silently fpenv true
	rm .fpcc.ini
	run -1 fpenv true
}

@test "what a link accepted is silent, also stripped, installed, or linked with another HOME" {
	ignore_toolchain
	silently fpenv env -u XDG_CACHE_HOME HOME="$TMPDIR" sh -c 'cc -static main.c old.c -o app'
	run -1 fpcheck app
	silently fpenv install -Ds app staged/bin/app
	cp app ../config
	cd ../config
	silently fpenv true
	XDG_CACHE_HOME=$TMPDIR run -0 fpenv true
	says "app: "
}

@test "what a link only warned of in warn mode is not accepted in the other" {
	FPCC_MODE=warn run -0 fpenv sh -c 'cc main.c old.o -o app'
	[[ $output == *fpcc:* && $output != *unseen* ]]
	run -0 fpenv true
	says unseen "app: "
}

@test "objects, debug files, damaged files, links and a build system's own tests are passed over" {
	mkdir -p b/CMakeFiles target/debug/build/p-1
	gcc -g main.c old.o -o ../app
	objcopy --only-keep-debug ../app app.debug
	head -c 1000 ../app >cut.so
	chmod +x old.o
	mkfifo pipe.so
	ln -s ../app ../addon.node .
	ln -s .. up
	for name in conftest b/CMakeFiles/a.out target/debug/build/p-1/build-script-build; do
		cp ../app $name
	done
	silently fpenv true
}

@test "there is no look after a compiler, and one alone when fpenv is nested" {
	cp ../addon.node .
	silently fpenv gcc -c old.c
	silently fpenv fpcc -c old.c
	run -0 fpenv fpenv true
	[[ $(grep -c unseen <<<"$output") == 1 ]]
}

@test "the walk stops at its limit and says so, and below it finds all on several threads" {
	mkdir -p d{1..40}/e{1..30}
	cp ../addon.node d17/e9
	cp ../addon.node d40/e30
	FPCC_LOOK_LIMIT=10 run -0 fpenv true
	says "stopped after 10 entries"
	FPCC_LOOK_LIMIT=1245 run -0 fpenv true
	[[ $output == *d17/e9/addon.node*d40/e30/addon.node* && $output != *stopped* ]]
	FPCC_LOOK_LIMIT=1244 run -0 fpenv true
	says "stopped after 1244 entries"
	FPCC_LOOK_LIMIT=1k run -2 fpenv true
	says "FPCC_LOOK_LIMIT: '1k' is not a value"
}

@test "signals, the terminal and the exit status pass through" {
	cat >drive.py <<-'END'
		import os, pty, signal, subprocess, sys
		CHILD = """
		import os, signal, sys
		numbers = [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGRTMIN + 5]
		signal.pthread_sigmask(signal.SIG_BLOCK, numbers)
		print("ready", flush=True)
		while (got := signal.sigwaitinfo(numbers)).si_signo != signal.SIGTERM:
		    print(got.si_signo, got.si_pid != 0, flush=True)
		sys.exit(9)"""
		command = ["fpenv", sys.executable, "-c", CHILD]

		child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=os.setpgrp)
		assert child.stdout.readline() == "ready\n"
		for number in signal.SIGUSR1, signal.SIGRTMIN + 5:
		    child.send_signal(number)
		    assert child.stdout.readline() == f"{number:d} True\n"
		child.send_signal(signal.SIGTSTP)
		assert os.WSTOPSIG(os.waitpid(child.pid, os.WUNTRACED)[1]) == signal.SIGTSTP
		child.send_signal(signal.SIGCONT)
		child.terminate()
		assert child.wait() == 9

		# Ctrl-C comes once, from the terminal.
		pid, terminal = pty.fork()
		if pid == 0:
		    os.execvp(command[0], command)
		lines = os.fdopen(terminal, "rb", 0)
		assert b"ready" in lines.readline()
		os.write(terminal, b"\3")
		assert lines.readline().endswith(b"2 False\r\n")
		os.kill(pid, signal.SIGUSR1)
		assert lines.readline() == b"10 True\r\n"
		os.kill(pid, signal.SIGTERM)
		assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 9

		# It also comes to a command that has made a process group of its own.
		pid, terminal = pty.fork()
		if pid == 0:
		    os.execvp("fpenv", ["fpenv", "timeout", "50", "sh", "-c", "echo ready; exec sleep 50"])
		assert b"ready" in os.read(terminal, 99)
		os.write(terminal, b"\3")
		assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) in (-2, 130)

		# A command that stops itself, as an editor does, gives the terminal back to the shell.
		for name in "TSTP", "STOP":
		    job = f"fpenv sh -c 'kill -{name} $$; exit 5'; echo prompt; fg"
		    pid, terminal = pty.fork()
		    if pid == 0:
		        os.execvp("sh", ["sh", "-mc", job])
		    assert any(b"prompt" in line for line in os.fdopen(os.dup(terminal), "rb", 0))
		    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 5

		assert subprocess.run(["fpenv", "sh", "-c", "kill -HUP $$"]).returncode == -signal.SIGHUP

		# A pipe closes when the command closes it, and SIGKILL takes the command along.
		child = subprocess.Popen(["fpenv", "sh", "-c", "exec cat >&2"], stdin=subprocess.PIPE,
		                         stdout=subprocess.PIPE, stderr=subprocess.PIPE)
		assert child.stdout.read() == b""
		child.kill()
		assert child.stderr.read() == b""
	END
	timeout 60 python3 drive.py
	[[ $(trap '' CHLD USR1 && fpenv grep ^Sig[BI] /proc/self/status) == \
		"$(trap '' CHLD USR1 && env grep ^Sig[BI] /proc/self/status)" ]]
}
