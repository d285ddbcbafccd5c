/* Origins in a Go program, whose objects are gone or have made-up names. */
#pragma once

#include "policy/origin.h"

/* For the output of Go's own linker. `go_root` holds the objects that Go ships ready-made. */
void go_find_origins(struct origins *origins, struct offences *offences, const struct image *output,
		     const char *go_root);

/* Whether it is an object that Go unpacked for an external linker. */
bool go_is_temporary(const struct origin *origin);

/* Whether such an object is the race detector or BoringCrypto, which Go ships ready-made. */
bool go_is_shipped_object(const struct origin *origin, const struct image *object);
