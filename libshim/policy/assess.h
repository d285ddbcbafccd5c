/* The one judgement, for the link, the gate and the log. It reads no file and runs nothing. */
#pragma once

#include "config/config.h"
#include "origin/aliases.h"
#include "origin/origin.h"
#include "policy/problem.h"
#include "verify/verify.h"

enum status {
	STATUS_PASS,
	STATUS_FAIL,
	STATUS_UNVERIFIED,
	STATUS_ERROR,
	STATUS_COUNT,
};

enum stage {
	STAGE_LINK,    /* a class has the severity that the configuration gives it */
	STAGE_COMPILE, /* only wrong code counts */
	STAGE_GATE,    /* every violation is an error, unless its link accepted it */
};

/* All that is known of one file. It is borrowed, and so is what the assessment points to. */
struct evidence {
	enum stage stage;
	struct exempt_path path;
	const char *why_unverified;              /* if nothing fails the file; or NULL */
	const struct verification *verification; /* NULL if it has no verdicts */
	const struct aliases *aliases;
	const struct origins *origins; /* NULL until they are looked for */
	/* Better origins can be had. If they are wanted, only `wants_origins` is then valid. */
	bool may_improve;
	bool is_stripped;
	bool is_for_linux;               /* a program or a library that runs there */
	bool declares_frame_change;      /* in assembly that is not machine code yet */
	bool is_in_build_log;            /* as the output of a link that accepted it */
	const struct problems *problems; /* or NULL */
	bool has_partial_sframe;         /* a table that covers some functions */
	bool has_checked_tables;         /* of some functions, in place of their frames */
};

/* A violation, an unknown or a problem, and what it means for the file. */
struct ruling {
	const struct finding *finding; /* NULL for a problem */
	const struct problem *problem;
	const struct origin *origin; /* NULL if it is missing, or does not matter */
	const char *exemption;       /* the name of the one that accepts it, or NULL */
	enum origin_class class;
	enum severity severity; /* at most a warning in `warn` mode */
	bool is_guess;
	bool is_wrong_code;
	const char *lapsed_exemption; /* that it was compiled under, and that is gone; or NULL */
};

struct assessment {
	enum status status;
	const char *cause;      /* why the file is unverified, or could not be checked; or NULL */
	enum severity severity; /* the worst */
	enum severity severity_of_cause;
	bool has_wrong_code;
	bool has_frameless_libc;
	bool is_accepted;             /* it would have passed in `enforce` mode too */
	bool wants_origins;           /* better ones, or symbols, could change a ruling */
	size_t counts[VERDICT_COUNT]; /* with what an exemption accepts counted as exempt */
	size_t classes[CLASS_COUNT];  /* of the rest */
	ARRAY_OF(struct ruling)
	rulings; /* in the order of the findings, and then of the problems */
};

/* Replaces `assessment`, which starts zeroed. */
void assess(const struct evidence *evidence, const struct config *config,
	    struct assessment *assessment);

/* Sets `is_accepted` on each of the assessed problems that an exemption accepts. */
void assessment_mark_exempt_problems(const struct assessment *assessment,
				     struct problems *problems);

void assessment_clear(struct assessment *assessment);

const char *status_name(enum status status);
