#!/usr/bin/env bats
# Configure results are those of the bare compiler, and the real link is still judged.

load ../e2e/helpers

setup() {
	enter_sandbox
	write_program
	ar rc libold.a old.o
}

@test "autoconf" {
	cat >configure.ac <<-'END'
		AC_INIT([p], [1])
		AC_PROG_CC
		AC_CHECK_HEADERS([stdio.h absent.h])
		AC_CHECK_FUNCS([puts absent])
		AC_CHECK_SIZEOF([long])
		AC_LANG_WERROR
		AC_CHECK_LIB([old], [old])
		AC_RUN_IFELSE([AC_LANG_PROGRAM([int old(void);], [return old();])], [AC_DEFINE([RUNS])])
		AC_CONFIG_FILES([Makefile])
		AC_OUTPUT
	END
	printf '%s\n' 'CC = @CC@' 'CPPFLAGS = @DEFS@' 'LDLIBS = -L. @LIBS@' 'main:' >Makefile.in
	autoconf
	for cc in gcc clang; do
		./configure CC=$cc LDFLAGS=-L. LIBS='-Wl,-u,old -lold' >theirs 2>&1
		grep DHAVE Makefile >>theirs
		FPCC_CC=$cc ./configure CC=fpcc LDFLAGS=-L. LIBS='-Wl,-u,old -lold' >ours 2>&1
		grep DHAVE Makefile >>ours
		diff <(sed "s/fpcc/$cc/" ours) theirs
		grep -q 'HAVE_LIBOLD=1 -DRUNS=1' ours
		FPCC_CC=$cc run -2 make
		says "libold.a(old.o):"
	done
}

@test "CMake" {
	cat >CMakeLists.txt <<-'END'
		cmake_minimum_required(VERSION 3.13)
		project(p C)
		include(CheckCCompilerFlag)
		include(CheckIPOSupported)
		include(CheckLibraryExists)
		check_c_compiler_flag(-fomit-frame-pointer HAS_OMIT)
		check_c_compiler_flag(-fabsent HAS_ABSENT)
		check_library_exists(old old ${CMAKE_SOURCE_DIR} HAS_OLD)
		check_ipo_supported(RESULT HAS_LTO)
		try_run(RAN BUILT ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/main.c
		        LINK_LIBRARIES ${CMAKE_SOURCE_DIR}/libold.a)
		file(WRITE ${CMAKE_BINARY_DIR}/results "old=${HAS_OLD} ran=${RAN} lto=${HAS_LTO}
		     ${HAS_OMIT} ${HAS_ABSENT} ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}
		     ${CMAKE_C_IMPLICIT_LINK_LIBRARIES} ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES}
		     ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_LIBRARY_ARCHITECTURE}")
		add_executable(app main.c)
		target_link_libraries(app ${CMAKE_SOURCE_DIR}/libold.a)
	END
	for cc in gcc clang; do
		CC=$cc cmake -B theirs-$cc
		FPCC_CC=$cc CC=fpcc cmake -B ours-$cc
		diff {ours,theirs}-$cc/results
		grep -q 'old=1 ran=0' ours-$cc/results
		FPCC_CC=$cc run ! cmake --build ours-$cc
		says "libold.a(old.o):"
	done
}

@test "Meson" {
	cat >meson.build <<-'END'
		project('p', 'c')
		cc = meson.get_compiler('c')
		old = cc.find_library('old', dirs: meson.current_source_dir())
		configure_file(output: 'results', configuration: {
		  'id': cc.get_id() + cc.version() + cc.get_linker_id(),
		  'old': cc.has_function('old', dependencies: old),
		  'ran': cc.run(files('main.c'), dependencies: old).returncode(),
		  'flags': ' '.join(cc.get_supported_arguments('-fomit-frame-pointer', '-fabsent')),
		  'links': ' '.join(cc.get_supported_link_arguments('-Wl,-z,now', '-Wl,--absent')),
		})
		executable('app', 'main.c', dependencies: old)
	END
	for cc in gcc clang; do
		CC=$cc meson setup theirs-$cc
		FPCC_CC=$cc CC=fpcc meson setup ours-$cc
		diff {ours,theirs}-$cc/results
		grep -qx '#define old' ours-$cc/results
		FPCC_CC=$cc run -1 ninja -C ours-$cc
		says "libold.a(old.o):"
	done
}
