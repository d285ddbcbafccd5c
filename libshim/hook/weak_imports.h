/*
 * Precedes each source of the preloaded library. A program that was linked with -nostdlib has a
 * loader but no C library, and that loader would refuse to start it for want of these.
 */
#pragma once

#pragma weak __environ
#pragma weak __errno_location
#pragma weak getauxval
#pragma weak syscall
