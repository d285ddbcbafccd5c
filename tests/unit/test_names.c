/* What is concluded from the names of tools and of files. */
#include "base/text.h"
#include "hook/names.h"
#include "policy/probe.h"
#include "tool_name.h"
#include "unit.h"

static void check_hook_knows(const struct tool *tool, const struct tool_spelling *spelling)
{
	static const char *const forms[][2] = { { "", "" },
						{ "", "-4.8" },
						{ "aarch64-linux-gnu-", "-12" } };
	const bool is_c = tool->role == ROLE_C_COMPILER;

	for (size_t i = 0; i < (tool->takes_no_prefix ? 2U : 3U); i++) {
		AUTO_FREE char *name =
			text_format("%s%s%s", forms[i][0], spelling->name, forms[i][1]);
		enum name_kind expected = spelling->has_no_shim ? NAME_PLAIN : NAME_OTHER_TOOL;

		if (hook_name_kind(span_of(name)) != (is_c ? NAME_C_COMPILER : expected))
			fail_msg("%s", name);
	}
}

UNIT_TEST(the_hook_knows_the_same_tools)
{
	for (const struct tool *const *tool = wrapped_tools; *tool; tool++) {
		for (const struct tool_spelling *each = (*tool)->names; each->name; each++) {
			if (each->family == FAMILY_FPCC)
				assert_int_equal(hook_name_kind(span_of(each->name)), NAME_WRAPPER);
			else
				check_hook_knows(*tool, each);
		}
	}
	for (const char *const *name =
		     TEXTS("", "-", "12", "cc1", "f951", "gcc-ar", "arm-none-eabi-gcc",
			   "protoc-gen-go", "wasm-ld", "clang-tidy-14");
	     *name; name++) {
		if (hook_name_kind(span_of(*name)) != NAME_PLAIN)
			fail_msg("%s", *name);
	}
}

UNIT_TEST(tools)
{
	static const struct {
		const char *name;
		const struct tool *tool;
	} rows[] = {
		{ "/usr/bin/cc", &cc_tool },
		{ "clang++-19", &cxx_tool },
		{ "aarch64-linux-gnu-gcc-12", &cc_tool },
		{ "x86_64-w64-mingw32-g++-posix", &cxx_tool },
		{ "ld.lld-14", &ld_tool },
		{ "clippy-driver", &rustc_tool },
		{ "sccache", &launcher_tool },
		{ "gcc-ar", NULL },
		{ "clang-tidy", NULL },
		{ "gcc.c", NULL },
		{ "ld.o", NULL },
		{ "", NULL },
	};

	for (size_t i = 0; i < sizeof(rows) / sizeof(rows[0]); i++) {
		const struct tool *tool = tool_name_parse(rows[i].name).tool;

		if (rows[i].tool ? tool != rows[i].tool : tool->role != ROLE_UNKNOWN)
			fail_msg("%s", rows[i].name);
	}
}

UNIT_TEST(probes)
{
	assert_true(probe_recognise("/b/conftest", NULL));
	assert_true(probe_recognise("/b/a.out", "conftest.cpp"));
	assert_true(probe_recognise("/b/CMakeFiles/3.25.1/CompilerIdC/a.out", NULL));
	assert_true(probe_recognise("/b/CMakeFiles/CMakeScratch/TryCompile-x/cmTC_1", NULL));
	assert_true(probe_recognise("/b/CMakeFiles/_CMakeLTOTest-C/bin/boo", NULL));
	assert_true(probe_recognise("/b/meson-private/tmp1/output.exe", NULL));
	assert_true(probe_recognise("/tmp/b001/_cgo_.o", NULL));
	assert_true(probe_recognise("/tmp/go-link-1/a.out", "trivial.c"));
	assert_true(probe_recognise("/t/out/flag_check", NULL));
}

UNIT_TEST(real_outputs)
{
	assert_false(probe_recognise("/conftest/app", NULL));
	assert_false(probe_recognise("/b/conftester", NULL));
	assert_false(probe_recognise("/b/CMakeFiles/CMakeRelink.dir/app", NULL));
	assert_false(probe_recognise("/b/app", "CMakeFiles/app.dir/main.c.o"));
	assert_false(probe_recognise("/tmp/go-link-1/a.out", "/tmp/go-link-1/go.o"));
	assert_false(probe_recognise("/b/a.out", "trivial.c"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_hook_knows_the_same_tools),
		cmocka_unit_test(tools),
		cmocka_unit_test(probes),
		cmocka_unit_test(real_outputs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
