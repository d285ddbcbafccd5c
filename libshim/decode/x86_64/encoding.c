#include "decode/x86_64/encoding.h"

#include "decode/decoder.h"

static const uint8_t *parse_prefixes(const uint8_t *at, struct x86_encoding *encoding)
{
	const uint8_t *const end = at + X86_LONGEST;

	/* The usual case, without a branch that could be mispredicted. */
	const bool has_rex = (*at & 0xf0) == 0x40;
	encoding->rex = has_rex ? *at : 0;
	at += has_rex;

	for (; (x86_common_attributes[*at] & X86_PREFIX) && at < end; at++) {
		/* REX counts only right before the opcode. */
		encoding->rex = (*at & 0xf0) == 0x40 ? *at : 0;
		encoding->has_66 |= *at == 0x66;
		encoding->short_address |= *at == 0x67;
		encoding->odd_address |= *at == 0x64 || *at == 0x65 || *at == 0x67;
		if (*at == 0xf3 || *at == 0xf2)
			encoding->selector = *at == 0xf3 ? X86_F3 : X86_F2;
		else if (*at == 0x66 && encoding->selector == X86_NO_SELECTOR)
			encoding->selector = X86_66;
	}
	return at;
}

static enum x86_map vector_map(const uint8_t *prefix)
{
	static const struct {
		uint8_t first_byte, number;
		enum x86_map map;
	} maps[] = {
		{ 0xc4, 1, X86_MAP_VEX_1 },  { 0xc4, 2, X86_MAP_VEX_2 },
		{ 0xc4, 3, X86_MAP_VEX_3 },  { 0x62, 1, X86_MAP_EVEX_1 },
		{ 0x62, 2, X86_MAP_EVEX_2 }, { 0x62, 3, X86_MAP_EVEX_3 },
		{ 0x62, 5, X86_MAP_EVEX_5 }, { 0x62, 6, X86_MAP_EVEX_6 },
		{ 0x8f, 8, X86_MAP_XOP_8 },  { 0x8f, 9, X86_MAP_XOP_9 },
		{ 0x8f, 10, X86_MAP_XOP_A }, { 0x62, 4, X86_MAP_APX },
		{ 0x62, 7, X86_MAP_VEX_7 },  { 0xc4, 7, X86_MAP_VEX_7 },
		{ 0xc4, 5, X86_MAP_VEX_5 },
	};
	const bool evex = prefix[0] == 0x62;

	for (size_t i = 0; i < ARRAY_SIZE(maps); i++) {
		if (maps[i].first_byte == prefix[0] &&
		    maps[i].number == (prefix[1] & (evex ? 0x07 : 0x1f)))
			return maps[i].map;
	}
	return X86_MAP_NONE;
}

/* VEX, EVEX and XOP. Their register bits are stored inverted. */
static const uint8_t *parse_vector_prefix(const uint8_t *at, struct x86_encoding *encoding)
{
	const bool is_short = at[0] == 0xc5;
	const uint8_t last = is_short ? at[1] & 0x7f : at[2];
	const uint8_t extensions = (uint8_t)(~at[1] >> 5) & (is_short ? X86_REX_R : 7);

	encoding->map = is_short ? X86_MAP_VEX_1 : vector_map(at);
	if (encoding->rex || encoding->selector != X86_NO_SELECTOR)
		encoding->map = X86_MAP_NONE;
	encoding->rex = (uint8_t)(0x40 | extensions | (last & 0x80 ? X86_REX_W : 0));
	encoding->vvvv = (uint8_t)(~last >> 3) & 0x0f;
	encoding->selector = last & 3;
	if (at[0] == 0x62) {
		encoding->rex2 =
			(uint8_t)((at[1] & 0x10 ? 0 : X86_REX_R) | (at[2] & 0x04 ? 0 : X86_REX_X) |
				  (at[1] & 0x08 ? X86_REX_B : 0));
		encoding->vvvv |= at[3] & 0x08 ? 0 : 16;
	}
	return at + (is_short ? 2 : at[0] == 0x62 ? 4 : 3);
}

/* It takes the place of REX and of the 0f byte, for all but the rows that name no register. */
static const uint8_t *parse_rex2(const uint8_t *at, struct x86_encoding *encoding)
{
	const bool has_0f = at[1] & 0x80;
	const unsigned reserved_rows =
		has_0f ? 1 << 0x3 | 1 << 0x8 : 1 << 0x4 | 1 << 0x7 | 1 << 0xa | 1 << 0xe;
	const bool is_jump = !has_0f && at[2] == 0xa1;
	const bool is_prefix =
		!has_0f && (at[2] == 0x0f || at[2] == 0x62 || (at[2] & 0xfe) == 0xc4);

	encoding->map = has_0f ? X86_MAP_0F : X86_MAP_PLAIN;
	if (encoding->rex || is_prefix || ((reserved_rows >> (at[2] >> 4) & 1) && !is_jump))
		encoding->map = X86_MAP_NONE;
	encoding->has_rex2 = true;
	encoding->rex = 0x40 | (at[1] & 0x0f);
	encoding->rex2 = at[1] >> 4 & 7;
	return at + 2;
}

/* `last` is the last byte of the prefix. */
static void apply_promotion(uint8_t last, struct x86_encoding *encoding)
{
	const bool is_conditional = (encoding->opcode & 0xf0) == 0x40;
	const bool sets_byte = is_conditional && encoding->selector == X86_F2;

	/* Where there is no third operand, the same bit clears the upper part of the result. */
	encoding->has_new_destination =
		(last & 0x10) && !sets_byte && (encoding->opcode & 0xfd) != 0x69;
	encoding->has_66 = encoding->selector == X86_66;
	if (sets_byte || (is_conditional && (last & 0x04)))
		encoding->attributes = X86_MODRM | X86_WRITES_RM;
}

static const uint8_t *parse_opcode(const uint8_t *at, struct x86_encoding *encoding)
{
	if (!(x86_common_attributes[at[0]] & X86_ESCAPE)) {
		encoding->opcode = *at;
		encoding->attributes = x86_common_attributes[*at];
		return at + 1;
	}
	if (at[0] == 0xd5) {
		at = parse_rex2(at, encoding);
	} else if (at[0] == 0x0f && (at[1] == 0x38 || at[1] == 0x3a)) {
		encoding->map = at[1] == 0x38 ? X86_MAP_0F38 : X86_MAP_0F3A;
		at += 2;
	} else if (at[0] == 0x0f) {
		encoding->map = X86_MAP_0F;
		at++;
	} else if (at[0] == 0xc4 || at[0] == 0xc5 || at[0] == 0x62 ||
		   (at[0] == 0x8f && (at[1] & 0x38))) {
		at = parse_vector_prefix(at, encoding);
	}
	encoding->opcode = *at;
	encoding->attributes = encoding->map <= X86_MAP_0F
				       ? x86_common_attributes[encoding->map * 256 + *at]
				       : x86_extended_attributes(encoding->map, *at);
	if (encoding->map == X86_MAP_APX)
		apply_promotion(at[-1], encoding);
	return at + 1;
}

static const uint8_t *parse_modrm(const uint8_t *at, struct x86_encoding *encoding)
{
	const unsigned modrm = *at++;
	/* Moves to and from control registers ignore the mode. */
	const unsigned mode =
		encoding->map == X86_MAP_0F && (encoding->opcode & 0xfc) == 0x20 ? 3 : modrm >> 6;
	unsigned base = modrm & 7;
	bool simple = !encoding->odd_address;

	encoding->reg = (uint8_t)((modrm >> 3 & 7) | x86_extension(encoding, X86_REX_R));
	encoding->rm_is_register = mode == 3;
	encoding->rip_relative = mode == 0 && base == 5 && simple;
	if (mode != 3 && base == 4) {
		simple &= (*at >> 3 & 7) == 4 && !x86_extension(encoding, X86_REX_X);
		base = *at++ & 7;
	}

	const bool has_no_base = mode == 0 && base == 5;
	encoding->base =
		has_no_base ? REGISTER_NONE : (uint8_t)(base | x86_extension(encoding, X86_REX_B));
	encoding->rm = mode == 3 || simple ? encoding->base : REGISTER_NONE;
	if (mode == 1) {
		encoding->displacement = (int32_t)sign_extend(*at, 8);
		return at + 1;
	}
	if (mode == 2 || has_no_base) {
		encoding->displacement = (int32_t)load_u32(at);
		return at + 4;
	}
	return at;
}

static unsigned immediate_size(const struct x86_encoding *encoding)
{
	const unsigned opcode = encoding->opcode;
	const bool wide = encoding->rex & X86_REX_W;
	const unsigned full_size = encoding->has_66 && !wide ? 2 : 4;

	if (encoding->map == X86_MAP_PLAIN) {
		if ((opcode & 0xf8) == 0xb8 && wide)
			return 8;
		if ((opcode & 0xfc) == 0xa0) /* a whole address */
			return encoding->short_address ? 4 : 8;
	}
	if ((encoding->map == X86_MAP_PLAIN || encoding->map == X86_MAP_APX) &&
	    (opcode & 0xfe) == 0xf6 && (encoding->reg & 7) < 2) /* test */
		return opcode == 0xf6 ? 1 : full_size;
	if (encoding->map == X86_MAP_0F && opcode == 0x78 && encoding->selector != X86_NO_SELECTOR)
		return 2; /* extrq, insertq */
	return encoding->attributes & X86_SHRINKS ? full_size
						  : encoding->attributes & X86_IMMEDIATE;
}

bool x86_parse(struct bytes code, struct x86_encoding *encoding)
{
	uint8_t padded[X86_READ_AHEAD + 8];
	const uint8_t *start = code.data;

	if (code.size < sizeof(padded)) {
		memset(padded, 0, sizeof(padded));
		/* A copy of a fixed size needs no call. */
		start = code.size > X86_LONGEST ? memcpy(padded, code.data, X86_LONGEST + 1)
						: memcpy(padded, code.data, code.size);
	}
	*encoding = (struct x86_encoding){ 0 };

	const uint8_t *at = parse_opcode(parse_prefixes(start, encoding), encoding);
	if (encoding->attributes & (X86_INVALID | X86_PREFIX))
		return false;
	if (encoding->attributes & X86_MODRM)
		at = parse_modrm(at, encoding);

	const unsigned size = immediate_size(encoding);
	if (size != 0)
		encoding->immediate = sign_extend(load_u64(at), 8 * size);
	encoding->length = (uint8_t)(at - start + size);
	return encoding->length <= X86_LONGEST && encoding->length <= code.size;
}
