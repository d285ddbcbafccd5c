/*
 * Precedes each source of the preloaded library. A program that was linked with -nostdlib has a
 * loader but no C library, and that loader would refuse to start it for want of these.
 */
#pragma once

__asm__(".weak __environ, __errno_location, getauxval, syscall");
