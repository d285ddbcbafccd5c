#include "origin/go_objects.h"

#include "base/text.h"

const struct go_shipped_object go_shipped_objects[] = {
	{ "runtime/race", "__tsan_go_start" },
	{ "crypto/internal/boring/syso", "_goboringcrypto_BORINGSSL_bcm_power_on_self_test" },
	{ 0 },
};

void go_objects_examine(struct origin *origin, const struct object *object)
{
	if (origin->member || !text_matches_any(origin->path, TEXTS("*/go-link-*/*.o")))
		return;
	origin->language = LANGUAGE_CGO;
	origin->is_temporary = true;
	origin->description =
		origin->maker == MAKER_COMPILER ? GO_C_CODE : "the program's assembly";
	for (const struct go_shipped_object *each = go_shipped_objects; each->package; each++) {
		if (object_defines(object, each->landmark))
			origin->place = PLACE_TOOLCHAIN;
	}
}
