#pragma once

/* Returns 0 on success. */
int greet(const char *name);
