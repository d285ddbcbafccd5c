/* What the lint looks for. */
#pragma once

enum rule {
	RULE_OMIT_FLAG,
	RULE_FRAMELESS_STAGE,
	RULE_RUSTFLAGS_DROPPED,
	RULE_CARGO_PROFILE,
	RULE_FULL_STRIP,
	RULE_JVM_FLAG,
	RULE_COUNT,
};

struct rule_text {
	const char *id;
	const char *description;
	const char *predicate; /* follows a finding's subject */
};

extern const struct rule_text rule_texts[RULE_COUNT];

/* One bit for each rule that a comment in the line silences. */
unsigned rules_silenced_by(const char *line);
