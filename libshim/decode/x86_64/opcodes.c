#include "decode/x86_64/opcodes.h"

#include "base/memory.h"

/* Short names, so that the maps keep the shape that they have in the manuals. */
enum {
	XX = X86_INVALID,
	PF = X86_PREFIX,
	NO = 0,
	UN = X86_UNUSUAL,
	SP = X86_SPECIAL,
	SU = SP | UN,
	SE = SP | X86_ESCAPE,
	XE = XX | X86_ESCAPE,
	I1 = 1,
	U1 = UN | 1,
	IZ = 4 | X86_SHRINKS,
	S1 = SP | 1,
	S2 = SU | 2,
	S3 = SP | 3,
	S4 = SP | 4,
	SZ = SP | IZ,
	SV = SU | 1,
	/* With a ModRM byte: M writes no register, R its reg field and E its r/m field. */
	M_ = X86_MODRM,
	M1 = M_ | 1,
	MU = M_ | UN,
	MS = M_ | SP,
	ME = MS | X86_ESCAPE,
	MD = M_ | X86_DEPENDS,
	R_ = M_ | X86_WRITES_REG,
	RB = R_ | X86_BYTE,
	R1 = R_ | 1,
	RZ = R_ | IZ,
	RU = R_ | UN,
	E_ = M_ | X86_WRITES_RM,
	EB = E_ | X86_BYTE,
	E1 = E_ | 1,
	EC = EB | 1,
	EZ = E_ | IZ,
	EU = E_ | UN,
	ES = E_ | SU,
	B_ = R_ | E_,
	BB = B_ | X86_BYTE,
	D1 = MD | 1,
	DB = MD | X86_BYTE | SP,
	DS = MD | SP,
	/* With a register in the opcode. */
	O_ = X86_WRITES_OPCODE,
	OB = O_ | X86_BYTE | 1,
	OZ = O_ | IZ,
};

/* clang-format off */
const uint16_t x86_common_attributes[2 * 256] = {
	/*       0   1   2   3   4   5   6   7   8   9   a   b   c   d   e   f */
	/* 0 */ EB, E_, RB, R_, I1, IZ, XX, XX, EB, E_, RB, R_, I1, IZ, XX, SE,
	/* 1 */ EB, E_, RB, R_, I1, IZ, XX, XX, EB, E_, RB, R_, I1, IZ, XX, XX,
	/* 2 */ EB, E_, RB, R_, I1, IZ, PF, XX, EB, E_, RB, R_, I1, IZ, PF, XX,
	/* 3 */ EB, E_, RB, R_, I1, IZ, PF, XX, M_, M_, M_, M_, I1, IZ, PF, XX,
	/* 4 */ PF, PF, PF, PF, PF, PF, PF, PF, PF, PF, PF, PF, PF, PF, PF, PF,
	/* 5 */ SP, SP, SP, SP, SP, SP, SP, SP, SP, SP, SP, SP, SP, SP, SP, SP,
	/* 6 */ XX, XX, SE, R_, PF, PF, PF, PF, SZ, RZ, S1, R1, UN, UN, UN, UN,
	/* 7 */ S1, S1, S1, S1, S1, S1, S1, S1, S1, S1, S1, S1, S1, S1, S1, S1,
	/* 8 */ EC, EZ, XX, E1, M_, M_, BB, B_, EB, E_, RB, R_, EU, R_, MU, ME,
	/* 9 */ NO, O_, O_, O_, O_, O_, O_, O_, NO, NO, XX, NO, SP, SP, NO, NO,
	/* a */ SP, SP, SP, SP, NO, NO, NO, NO, I1, IZ, NO, NO, NO, NO, NO, NO,
	/* b */ OB, OB, OB, OB, OB, OB, OB, OB, OZ, OZ, OZ, OZ, OZ, OZ, OZ, OZ,
	/* c */ EC, E1, S2, SP, SE, SE, EC, EZ, S3, SP, S2, SU, SP, U1, XX, SU,
	/* d */ EB, E_, EB, E_, XX, XE, XX, UN, M_, M_, M_, M_, M_, M_, M_, M_,
	/* e */ SV, SV, S1, S1, U1, U1, U1, U1, S4, S4, XX, S1, UN, UN, UN, UN,
	/* f */ PF, UN, PF, PF, SP, NO, DB, DS, NO, NO, UN, UN, NO, NO, DB, DS,

	/* 0f    0   1   2   3   4   5   6   7   8   9   a   b   c   d   e   f */
	/* 0 */ MD, MD, RU, RU, XX, NO, UN, SU, UN, UN, XX, SP, XX, M_, NO, M1,
	/* 1 */ M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, MD, M_,
	/* 2 */ ES, ES, MS, MS, XX, XX, XX, XX, M_, M_, M_, M_, MD, MD, M_, M_,
	/* 3 */ UN, NO, UN, NO, SU, SU, XX, UN, SP, XX, SP, XX, XX, XX, XX, XX,
	/* 4 */ R_, R_, R_, R_, R_, R_, R_, R_, R_, R_, R_, R_, R_, R_, R_, R_,
	/* 5 */ R_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_,
	/* 6 */ M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_,
	/* 7 */ M1, M1, M1, M1, M_, M_, M_, NO, DS, M_, XX, XX, M_, M_, MD, M_,
	/* 8 */ S4, S4, S4, S4, S4, S4, S4, S4, S4, S4, S4, S4, S4, S4, S4, S4,
	/* 9 */ EB, EB, EB, EB, EB, EB, EB, EB, EB, EB, EB, EB, EB, EB, EB, EB,
	/* a */ SU, SU, NO, M_, E1, E_, M_, M_, SU, SU, UN, E_, E1, E_, MD, R_,
	/* b */ EB, E_, RU, E_, RU, RU, R_, R_, R_, MS, D1, E_, R_, R_, R_, R_,
	/* c */ BB, B_, M1, M_, M1, R1, M1, MD, O_, O_, O_, O_, O_, O_, O_, O_,
	/* d */ M_, M_, M_, M_, M_, M_, M_, R_, M_, M_, M_, M_, M_, M_, M_, M_,
	/* e */ M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_,
	/* f */ M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, M_, MS,
};

/*
 * One letter for each opcode, 64 to a line. All have a ModRM byte but `z`.
 * . invalid    v writes no general register    r writes reg    d see the table below
 * In upper case, an immediate byte follows; E writes r/m. Q is `d` with four bytes.
 * e writes r/m, and = stands for the same opcode of the plain map.
 */
static const char *const extended_maps[] = {
	[X86_MAP_0F38] =
	"vvvvvvvvvvvv....v...vv.v....vvv.vvvvvv..vvvv....vvvvvv.vvvvvvvvv"
	"vv.............................................................."
	"vvv.......rr...................................................."
	"........vvvvvv.v........v..vvvvv................rd...vd.dvrrv...",
	[X86_MAP_0F3A] =
	"........VVVVVVVV....EEEE........VVV............................."
	"VVV.V...........................VVVV............................"
	"................................................................"
	"............V.VV...............V................V...............",
	[X86_MAP_VEX_1] =
	"................vvvvvvvv................vvvvrrvv................"
	".vv.vvvv..vv....rvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvVVVVvvvz....vvdv"
	"................vvvr....vv....................v................."
	"..V.VRV.........vvvvvvvrvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv.",
	[X86_MAP_VEX_2] =
	"vvvvvvvvvvvvvvvv...v..vvvvv.vvv.vvvvvv..vvvvvvvvvvvvvvvvvvvvvvvv"
	"vv...vvvvvvv....vvvv....vvv.v.v............vv.vv..v.....vv......"
	"............v.v.vvvv..vvvvvvvvvv......vvvvvvvvvvvv..vvvvvvvvvvvv"
	"...........vvv.v..vv......vvvvvvrrrrrrrrrrrrrrrr..rd.rdr........",
	[X86_MAP_VEX_3] =
	"VVV.VVV.VVVVVVVV....EEEEVV...V..VVV.............VVVV....VV......"
	"VVV.V.V.VVVVV...............VVVVVVVV....VVVVVVVV........VVVVVVVV"
	"................................................................"
	"..............VV..............VV................R...............",
	[X86_MAP_VEX_5] =
	"................................................................"
	"................................................................"
	"................................................................"
	"........................................................vv...v..",
	[X86_MAP_VEX_7] =
	"................................................................"
	"................................................................"
	"................................................................"
	"......................................................Q.Q.......",
	[X86_MAP_EVEX_1] =
	"................vvvvvvvv................vvvvrrvv................"
	".................v..vvvvvvvvvvvvvvvvvvvvvvvvvvvvVVVVvvv.ddvv..dv"
	"................vvvr............................................"
	"..V.VRV..........vvvvvv.vvvvvvvvvvvvvvvvvvvvvvvv.vvvvvv.vvvvvvv.",
	[X86_MAP_EVEX_2] =
	"v...v......vvv..vvvvvvv.vvvvvvvvvvvvvvvvvvvvvv..vvvvvvvvvvvvvvvv"
	"v.vvvvvv.vvvvvvvvvvvvv..vvvv......vvvvvvv....v..vvvvvvvvvvvvvvvv"
	"...v....vvvv.v.vvvvv..vvvvvvvvvvvvvv..vvvvvvvvvv....vvvvvvvvvvvv"
	"....v.vvv.vvvv.v..vv......v.vvvvrrrrrrrrrrrrrrrr..rd.rdr........",
	[X86_MAP_EVEX_3] =
	"VV.VVV.VVVVV...V....EEEEVVVV.VVVVVVV.VVV................VVVV..VV"
	"..VVV...........VVVVVVVV..............VV........VVVV...V........"
	"................................................................"
	"..V...........VV................................R...............",
	[X86_MAP_APX] =
	"====....====....====....====....====E...====E...====....====...."
	"rrrrrrrrrrrrrrrr................re...vd..=.=...................."
	"==.===..r.rr...v.....................e.......e.r................"
	"==..............====............................ddv.rr==dv..v.==",
	[X86_MAP_EVEX_5] =
	"................vv......v..v.vv...........v.rrvv................"
	".................v......vvvvvvvv........vvvvddvv....v...ddvvvvd."
	"................................................................"
	"................................................................",
	[X86_MAP_EVEX_6] =
	"...................v........................vv.................."
	"..vv........vvvv......vv........................................"
	"......................vvvvvvvvvv......vvvvvvvvvv......vvvvvvvvvv"
	"......................vv........................................",
	[X86_MAP_XOP_8] =
	"................................................................"
	"................................................................"
	".....VVV......VV.....VVV......VV..VV..V...............V........."
	"VVVV........VVVV............................VVVV................",
	[X86_MAP_XOP_9] =
	".dd............................................................."
	"................................................................"
	"vvvv............vvvvvvvvvvvv...................................."
	".vvv..vv...v.....vvv..vv...v.....vvv............................",
	[X86_MAP_XOP_A] =
	"................Q..............................................."
	"................................................................"
	"................................................................"
	"................................................................",
};
/* clang-format on */

static const uint16_t attributes_of_letter[128] = {
	['.'] = XX, ['z'] = NO, ['v'] = M_, ['V'] = M1,     ['r'] = R_,
	['R'] = R1, ['E'] = E1, ['d'] = MD, ['Q'] = MD | 4, ['e'] = E_,
};

enum {
	BARE = 1 << X86_NO_SELECTOR,
	P66 = 1 << X86_66,
	PF3 = 1 << X86_F3,
	PF2 = 1 << X86_F2,
	ANY = 0xff,
};

/* An opcode with X86_DEPENDS writes a register only if a row matches. */
static const struct dependent {
	uint8_t map;
	uint8_t opcode;
	uint8_t selectors;  /* a mask */
	uint8_t reg_fields; /* a mask */
	uint8_t writes;
} dependents[] = {
	{ X86_MAP_PLAIN, 0xff, ANY, 0x03, X86_WRITES_RM },                    /* inc, dec */
	{ X86_MAP_PLAIN, 0xfe, ANY, 0x03, X86_WRITES_RM },                    /* inc, dec */
	{ X86_MAP_PLAIN, 0xf7, ANY, 0x0c, X86_WRITES_RM },                    /* not, neg */
	{ X86_MAP_PLAIN, 0xf6, ANY, 0x0c, X86_WRITES_RM },                    /* not, neg */
	{ X86_MAP_0F, 0x1e, PF3, 0x02, X86_WRITES_RM },                       /* rdssp */
	{ X86_MAP_0F, 0x7e, BARE | P66, ANY, X86_WRITES_RM },                 /* movd */
	{ X86_MAP_0F, 0x2c, PF3 | PF2, ANY, X86_WRITES_REG },                 /* cvttss2si */
	{ X86_MAP_0F, 0x2d, PF3 | PF2, ANY, X86_WRITES_REG },                 /* cvtss2si */
	{ X86_MAP_0F, 0xba, ANY, 0xe0, X86_WRITES_RM },                       /* bts, btr, btc */
	{ X86_MAP_0F, 0x00, ANY, 0x03, X86_WRITES_RM },                       /* sldt, str */
	{ X86_MAP_0F, 0x01, ANY, 0x10, X86_WRITES_RM },                       /* smsw */
	{ X86_MAP_0F, 0x78, BARE, ANY, X86_WRITES_RM },                       /* vmread */
	{ X86_MAP_0F, 0xae, PF3, 0x03, X86_WRITES_RM },                       /* rdfsbase */
	{ X86_MAP_0F, 0xc7, BARE | P66, 0x40, X86_WRITES_RM },                /* rdrand */
	{ X86_MAP_0F, 0xc7, ANY, 0x80, X86_WRITES_RM },                       /* rdseed, rdpid */
	{ X86_MAP_0F38, 0xf1, PF2, ANY, X86_WRITES_REG },                     /* crc32 */
	{ X86_MAP_0F38, 0xf6, P66 | PF3, ANY, X86_WRITES_REG },               /* adcx, adox */
	{ X86_MAP_0F38, 0xf8, PF2, ANY, X86_WRITES_RM },                      /* urdmsr */
	{ X86_MAP_VEX_1, 0x7e, P66, ANY, X86_WRITES_RM },                     /* vmovd */
	{ X86_MAP_VEX_2, 0xf3, ANY, ANY, X86_WRITES_VVVV },                   /* blsr */
	{ X86_MAP_VEX_2, 0xf6, ANY, ANY, X86_WRITES_REG | X86_WRITES_VVVV },  /* mulx */
	{ X86_MAP_EVEX_1, 0x78, PF3 | PF2, ANY, X86_WRITES_REG },             /* vcvttss2usi */
	{ X86_MAP_EVEX_1, 0x79, PF3 | PF2, ANY, X86_WRITES_REG },             /* vcvtss2usi */
	{ X86_MAP_EVEX_1, 0x7e, P66, ANY, X86_WRITES_RM },                    /* vmovd */
	{ X86_MAP_EVEX_5, 0x78, PF3, ANY, X86_WRITES_REG },                   /* vcvttsh2usi */
	{ X86_MAP_EVEX_5, 0x79, PF3, ANY, X86_WRITES_REG },                   /* vcvtsh2usi */
	{ X86_MAP_EVEX_5, 0x7e, P66, ANY, X86_WRITES_RM },                    /* vmovw */
	{ X86_MAP_EVEX_5, 0x6c, PF3 | PF2, ANY, X86_WRITES_REG },             /* vcvttss2usis */
	{ X86_MAP_EVEX_5, 0x6d, PF3 | PF2, ANY, X86_WRITES_REG },             /* vcvttss2sis */
	{ X86_MAP_EVEX_2, 0xf3, ANY, ANY, X86_WRITES_VVVV },                  /* blsr */
	{ X86_MAP_EVEX_2, 0xf6, ANY, ANY, X86_WRITES_REG | X86_WRITES_VVVV }, /* mulx */
	{ X86_MAP_VEX_7, 0xf6, PF2, ANY, X86_WRITES_RM },                     /* rdmsr */
	{ X86_MAP_VEX_7, 0xf8, PF2, ANY, X86_WRITES_RM },                     /* urdmsr */
	{ X86_MAP_APX, 0x66, P66 | PF3, ANY, X86_WRITES_REG },                /* adcx, adox */
	{ X86_MAP_APX, 0xf0, BARE | P66, ANY, X86_WRITES_REG },               /* crc32 */
	{ X86_MAP_APX, 0xf1, BARE | P66, ANY, X86_WRITES_REG },               /* crc32 */
	{ X86_MAP_APX, 0xf6, ANY, 0x0c, X86_WRITES_RM },                      /* not, neg */
	{ X86_MAP_APX, 0xf7, ANY, 0x0c, X86_WRITES_RM },                      /* not, neg */
	{ X86_MAP_APX, 0xf8, PF2, ANY, X86_WRITES_RM },                       /* urdmsr */
	{ X86_MAP_APX, 0xfe, ANY, 0x03, X86_WRITES_RM },                      /* inc, dec */
	{ X86_MAP_APX, 0xff, ANY, 0x03, X86_WRITES_RM },                      /* inc, dec */
	{ X86_MAP_XOP_9, 0x01, ANY, ANY, X86_WRITES_VVVV },                   /* blcfill */
	{ X86_MAP_XOP_9, 0x02, ANY, ANY, X86_WRITES_VVVV },                   /* blcmsk */
	{ X86_MAP_XOP_A, 0x10, ANY, ANY, X86_WRITES_REG },                    /* bextr */
};

unsigned x86_extended_attributes(enum x86_map map, unsigned opcode)
{
	const uint8_t letter = map == X86_MAP_NONE ? '.' : (uint8_t)extended_maps[map][opcode];

	return letter == '=' ? x86_common_attributes[opcode] : attributes_of_letter[letter];
}

unsigned x86_dependent_writes(enum x86_map map, unsigned opcode, enum x86_selector selector,
			      unsigned reg_field)
{
	for (size_t i = 0; i < ARRAY_SIZE(dependents); i++) {
		const struct dependent *row = &dependents[i];

		if (row->opcode == opcode && row->map == map && (row->selectors >> selector & 1) &&
		    (row->reg_fields >> reg_field & 1))
			return row->writes;
	}
	return 0;
}
