/* A file's checksums, for reports and in each algorithm that a package database may have chosen. */
#pragma once

#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

#include "base/bytes.h"
#include "base/memory.h"

/* A set of them is an `unsigned`. */
enum digest_algorithm {
	DIGEST_MD5 = 1 << 0,
	DIGEST_SHA1 = 1 << 1,
	DIGEST_SHA256 = 1 << 2,
	DIGEST_ALL = DIGEST_MD5 | DIGEST_SHA1 | DIGEST_SHA256,
};

struct digests {
	unsigned algorithms; /* those that are known */
	uint8_t md5[MD5_DIGEST_SIZE];
	uint8_t sha1[SHA1_DIGEST_SIZE];
	uint8_t sha256[SHA256_DIGEST_SIZE];
};

/* Does nothing while it is zeroed. */
struct hasher {
	unsigned algorithms;
	struct md5_ctx md5;
	struct sha1_ctx sha1;
	struct sha256_ctx sha256;
};

void hasher_start(struct hasher *hasher, unsigned algorithms);
void hasher_add(struct hasher *hasher, struct bytes bytes);

/* Adds to what `digests` knows. */
void hasher_finish(struct hasher *hasher, struct digests *digests);

struct digests digests_of(struct bytes bytes, unsigned algorithms);

/* The algorithms from which a checksum of that length may come. */
unsigned digests_for_size(size_t checksum_size);
bool digests_match(const struct digests *digests, struct bytes checksum);

/* In hexadecimal, or NULL if it is not known. The caller frees it. */
char *digests_sha256_text(const struct digests *digests);
