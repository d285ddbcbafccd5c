/*
 * Tells assembly from compiled code within one object. A compiler's unwind rows and line table
 * describe all that it wrote and nothing else, so an instruction that they contradict is not its.
 */
#pragma once

#include "origin/origin.h"
#include "origin/verified_file.h"

/* Sets the traits of each violation whose origin alone does not settle its class. */
void traits_read(const struct verified_file *file, struct origins *origins);
