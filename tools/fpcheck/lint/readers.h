/* One reader for each kind of build file. Each adds its findings to the file. */
#pragma once

#include "lint/build_file.h"

void dockerfile_check(struct build_file *file);
void makefile_check(struct build_file *file);
void cmake_check(struct build_file *file);
void meson_check(struct build_file *file);
void zig_check(struct build_file *file);
void cargo_manifest_check(struct build_file *file);
void cargo_config_check(struct build_file *file);

/* For the kinds that have no reader of their own. It finds only the omit flags. */
void search_check(struct build_file *file);
