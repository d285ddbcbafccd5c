#include "scan/digest.h"

#include <nettle/base16.h>
#include <nettle/version.h>

#if NETTLE_VERSION_MAJOR < 4
#define FINISH(function, context, digest) function(context, sizeof(digest), digest)
#else
#define FINISH(function, context, digest) function(context, digest)
#endif

static const struct {
	enum digest_algorithm algorithm;
	size_t offset;
	size_t size;
} checksums[] = {
	{ DIGEST_MD5, offsetof(struct digests, md5), MD5_DIGEST_SIZE },
	{ DIGEST_SHA1, offsetof(struct digests, sha1), SHA1_DIGEST_SIZE },
	{ DIGEST_SHA256, offsetof(struct digests, sha256), SHA256_DIGEST_SIZE },
	/* apk 3 cuts it to fit its old format. */
	{ DIGEST_SHA256, offsetof(struct digests, sha256), SHA1_DIGEST_SIZE },
};

void hasher_start(struct hasher *hasher, unsigned algorithms)
{
	hasher->algorithms = algorithms;
	md5_init(&hasher->md5);
	sha1_init(&hasher->sha1);
	sha256_init(&hasher->sha256);
}

void hasher_add(struct hasher *hasher, struct bytes bytes)
{
	const unsigned algorithms = bytes.size ? hasher->algorithms : 0;

	if (algorithms & DIGEST_MD5)
		md5_update(&hasher->md5, bytes.size, bytes.data);
	if (algorithms & DIGEST_SHA1)
		sha1_update(&hasher->sha1, bytes.size, bytes.data);
	if (algorithms & DIGEST_SHA256)
		sha256_update(&hasher->sha256, bytes.size, bytes.data);
}

void hasher_finish(struct hasher *hasher, struct digests *digests)
{
	if (hasher->algorithms & DIGEST_MD5)
		FINISH(md5_digest, &hasher->md5, digests->md5);
	if (hasher->algorithms & DIGEST_SHA1)
		FINISH(sha1_digest, &hasher->sha1, digests->sha1);
	if (hasher->algorithms & DIGEST_SHA256)
		FINISH(sha256_digest, &hasher->sha256, digests->sha256);
	digests->algorithms |= hasher->algorithms;
}

struct digests digests_of(struct bytes bytes, unsigned algorithms)
{
	struct digests digests = { 0 };
	struct hasher hasher;

	hasher_start(&hasher, algorithms);
	hasher_add(&hasher, bytes);
	hasher_finish(&hasher, &digests);
	return digests;
}

unsigned digests_for_size(size_t checksum_size)
{
	unsigned algorithms = 0;

	for (size_t i = 0; i < ARRAY_SIZE(checksums); i++) {
		if (checksums[i].size == checksum_size)
			algorithms |= checksums[i].algorithm;
	}
	return algorithms;
}

bool digests_match(const struct digests *digests, struct bytes checksum)
{
	for (size_t i = 0; i < ARRAY_SIZE(checksums); i++) {
		const struct bytes own = { (const uint8_t *)digests + checksums[i].offset,
					   checksums[i].size };

		if ((digests->algorithms & checksums[i].algorithm) && bytes_equal(own, checksum))
			return true;
	}
	return false;
}

char *digests_sha256_text(const struct digests *digests)
{
	if (!(digests->algorithms & DIGEST_SHA256))
		return NULL;

	char *text = memory_new(BASE16_ENCODE_LENGTH(sizeof(digests->sha256)) + 1, 1);
	base16_encode_update(text, sizeof(digests->sha256), digests->sha256);
	return text;
}
