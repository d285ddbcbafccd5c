#include "decode/description.h"

#include <inttypes.h>

#include "base/text.h"

static const char *register_name(const struct decoder *decoder, unsigned reg)
{
	return reg < REGISTER_TEMPORARY    ? decoder->register_names[reg]
	       : reg == REGISTER_TEMPORARY ? "value"
					   : "?";
}

static char *describe_effect(const struct decoder *decoder, const struct effect *effect)
{
	const char *reg = register_name(decoder, effect->reg);
	const char *base = register_name(decoder, effect->base);
	AUTO_FREE char *sum = effect->offset && effect->base != REGISTER_NONE
				      ? text_format("%s%+" PRId32, base, effect->offset)
				      : text_copy(base);

	switch ((enum effect_kind)effect->kind) {
	case EFFECT_ADD_CONSTANT:
		return text_format("%s = %s", reg, sum);
	case EFFECT_ADD:
	case EFFECT_SUBTRACT:
		return text_format("%s = %s%c%s", reg, base, effect->kind == EFFECT_ADD ? '+' : '-',
				   register_name(decoder, effect->index));
	case EFFECT_SHIFT_LEFT:
		return text_format("%s = %s<<%" PRId32, reg, base, effect->offset);
	case EFFECT_CONSTANT:
		return text_format("%s = %" PRId32, reg, effect->offset);
	case EFFECT_ADDRESS:
		return text_format("%s = an address", reg);
	case EFFECT_LOAD:
		return text_format("%s = [%s]", reg, sum);
	case EFFECT_STORE:
		break;
	}
	return text_format("[%s] = %s", sum, reg);
}

void describe_effects(const struct decoder *decoder, const struct instruction *instruction,
		      struct strlist *phrases)
{
	for (unsigned i = 0; i < instruction->effect_count; i++)
		strlist_take(phrases, describe_effect(decoder, &instruction->effects[i]));
	for (unsigned reg = 0; reg < REGISTER_TEMPORARY; reg++) {
		if (instruction->scrambled & register_bit(reg))
			strlist_take(phrases,
				     text_format("%s = data", register_name(decoder, reg)));
	}
}

const char *describe_flow(enum flow flow)
{
	static const char *const verbs[] = {
		[FLOW_BRANCH] = "branch",
		[FLOW_JUMP] = "jump",
		[FLOW_INDIRECT_JUMP] = "indirect jump",
		[FLOW_CALL] = "call",
		[FLOW_INDIRECT_CALL] = "indirect call",
		[FLOW_RETURN] = "return",
		[FLOW_TRAP] = "trap",
		[FLOW_INVALID] = "not decoded",
	};

	return verbs[flow];
}
