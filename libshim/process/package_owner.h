/* Asks the system's package manager about one file. That is slow, so only a refusal does it. */
#pragma once

/* The name of the package that installed `path`, or NULL. The caller frees it. */
char *package_owner(const char *path);
