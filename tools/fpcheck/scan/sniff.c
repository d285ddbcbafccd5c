#include "scan/sniff.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

#define DEB_MAGIC "!<arch>\ndebian-binary"
#define MAGIC(text)                                                                                \
	{                                                                                          \
		(const uint8_t *)(text), sizeof(text) - 1                                          \
	}
#define COMPRESSED(format)                                                                         \
	{                                                                                          \
		.kind = KIND_COMPRESSED, .name = #format,                                          \
		.filter = archive_read_support_filter_##format                                     \
	}
#define UNSUPPORTED(format)                                                                        \
	{                                                                                          \
		.kind = KIND_UNSUPPORTED, .name = (format)                                         \
	}

enum {
	SHORTEST_DIGEST = 64,
	TAR_BLOCK_SIZE = 512,
};

static const struct {
	size_t offset;
	struct bytes magic;
	struct file_format format;
} magics[] = {
	{ 0, MAGIC(DEB_MAGIC), { .kind = KIND_ARCHIVE } },
	{ 0, MAGIC("\177ELF"), { .kind = KIND_BINARY } },
	{ 0, MAGIC("!<arch>\n"), { .kind = KIND_BINARY } },
	{ 0, MAGIC("!<thin>\n"), { .kind = KIND_BINARY } },
	{ 0, MAGIC("\xed\xab\xee\xdb"), { .kind = KIND_RPM } },
	{ 0, MAGIC("ADB.pckg"), { .kind = KIND_APK } },
	{ 0, MAGIC("ADBc"), { .kind = KIND_APK } },
	{ 0, MAGIC("ADBd"), { .kind = KIND_APK } },
	{ 0, MAGIC("PK\3\4"), { .kind = KIND_ZIP } },
	{ 0, MAGIC("JM\1\0PK\3\4"), { .kind = KIND_ZIP } }, /* a Java module */
	{ 0, MAGIC("PK\5\6"), { .kind = KIND_OTHER } },     /* an empty zip file */
	{ 0, MAGIC("\0\5\x16\7"), { .kind = KIND_OTHER } }, /* macOS puts ._a.jar beside a.jar */
	{ 257, MAGIC("ustar"), { .kind = KIND_ARCHIVE } },
	{ 0, MAGIC("07070"), { .kind = KIND_POSSIBLE_ARCHIVE } }, /* cpio, or text */
	{ 0, MAGIC("\x1f\x8b\x08"), { .kind = KIND_COMPRESSED, .name = "gzip" } },
	{ 0, MAGIC("\x28\xb5\x2f\xfd"), COMPRESSED(zstd) },
	{ 0, MAGIC("\x50\x2a\x4d\x18"), COMPRESSED(zstd) }, /* from a frame to skip */
	{ 0, MAGIC("\3757zXZ\0"), COMPRESSED(xz) },
	{ 4, MAGIC("1AY&SY"), COMPRESSED(bzip2) },
	{ 0, MAGIC("\x04\x22\x4d\x18"), COMPRESSED(lz4) },
	{ 0, MAGIC("LZIP\1"), COMPRESSED(lzip) },
	{ 0, MAGIC("\x1f\x9d\x90"), COMPRESSED(compress) },
	{ 0, MAGIC("7z\xbc\xaf\x27\x1c"), UNSUPPORTED("7z") },
	{ 0, MAGIC("Rar!\x1a\7"), UNSUPPORTED("RAR") },
	{ 0, MAGIC("hsqs"), UNSUPPORTED("SquashFS") },
	{ 1024, MAGIC("\xe2\xe1\xf5\xe0"), UNSUPPORTED("EROFS") },
	{ 0, MAGIC("xar!\0"), UNSUPPORTED("xar") },
	{ 0, MAGIC("QFI\xfb"), UNSUPPORTED("qcow") },
	{ 0, MAGIC("KDMV"), UNSUPPORTED("VMDK") },
	{ 0, MAGIC("XFSB\0"), UNSUPPORTED("XFS") },
	{ 1080, MAGIC("\x53\xef\1\0"), UNSUPPORTED("ext4") }, /* and its state, which is clean */
	{ 512, MAGIC("EFI PART\0"), UNSUPPORTED("disk image") },
	{ 16, MAGIC("{\"files\":{"), UNSUPPORTED("asar") },
	{ 0, MAGIC("Directory Transport Version"), { .kind = KIND_TEXT } },
};

static bool is_named_as_archive(const char *name)
{
	return text_matches_any(name, TEXTS("*.tar", "*.tar.gz", "*.tar.zst", "*.tar.xz",
					    "*.tar.bz2", "*.tgz", "*.deb", "*.rpm"));
}

/* These may start with a script that runs them. */
static bool is_named_as_zip(const char *name)
{
	return text_matches_any(name,
				TEXTS("*.zip", "*.[jwe]ar", "*.whl", "*.conda", "*.pyz", "*.pex"));
}

/* It has no magic: the usual settings, a dictionary's size, and the file's size or none. */
static bool is_lzma(struct bytes head)
{
	if (!bytes_hold(head, 0, 14) || head.data[0] != 0x5d || head.data[13] != 0)
		return false;

	const uint32_t dictionary = load_u32(head.data + 1);
	return dictionary >= 1 << 12 && dictionary <= 1 << 27 &&
	       (dictionary & (dictionary - 1)) == 0 &&
	       (load_u64(head.data + 5) == UINT64_MAX ||
		(load_u32(head.data + 5) != 0 && load_u32(head.data + 9) == 0));
}

bool sniff_is_blob(const char *path)
{
	const char *name = path_base(path);

	return strspn(name, "0123456789abcdef") >= SHORTEST_DIGEST || text_equal(name, "layer.tar");
}

static bool is_wanted_text(struct bytes head, const char *name)
{
	return text_matches_any(name, TEXTS("manifest.json", "index.json", "ld.so.cache",
					    "ld.so.preload", "ld-musl-*.path")) ||
	       (bytes_start_with(head, "{") && sniff_is_blob(name));
}

/* An empty layer is a tar file of nothing but zeros. */
static bool is_blank(struct bytes head)
{
	return head.size >= TAR_BLOCK_SIZE && head.data[0] == 0 &&
	       memcmp(head.data, head.data + 1, TAR_BLOCK_SIZE - 1) == 0;
}

/* As in README.deb and Dockerfile.rpm, where the ending only says what the text is about. */
static bool is_named_as_text(const char *name)
{
	return text_matches_any(name,
				TEXTS("README.*", "INSTALL.*", "*[Ff]ile.deb", "*[Ff]ile.rpm"));
}

/* Other text under an archive's name is damage, such as an error page or a Git LFS pointer. */
static enum file_kind guess_kind(struct bytes head, const char *name)
{
	if (is_wanted_text(head, name))
		return KIND_TEXT;
	if (is_named_as_text(name) && !memchr(head.data, '\0', head.size))
		return KIND_OTHER;
	if (is_named_as_zip(name))
		return KIND_ZIP;
	if (is_named_as_archive(name))
		return KIND_ARCHIVE;
	if (bytes_start_with(head, "#!"))
		return KIND_SCRIPT;
	return is_blank(head) ? KIND_POSSIBLE_ARCHIVE : KIND_OTHER;
}

/* Its magic lies too far in, after a boot sector or zeros. */
static bool is_iso(struct bytes head, const char *name)
{
	return text_ends_with(name, ".iso") && memchr(head.data, '\0', head.size);
}

static struct file_format find_format(struct bytes head, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(magics); i++) {
		const struct bytes magic = magics[i].magic;

		if (bytes_equal(bytes_slice(head, magics[i].offset, magic.size), magic))
			return magics[i].format;
	}
	if (is_iso(head, name))
		return (struct file_format)UNSUPPORTED("ISO 9660");
	return is_lzma(head) ? (struct file_format)COMPRESSED(lzma)
			     : (struct file_format){ .kind = guess_kind(head, name) };
}

struct file_format sniff(struct bytes head, const char *path)
{
	struct file_format format = find_format(head, path_base(path));

	if (format.kind == KIND_COMPRESSED)
		format.holds_archive |= is_named_as_archive(path_base(path));
	return format;
}

bool sniff_is_deb(struct bytes head)
{
	return bytes_start_with(head, DEB_MAGIC);
}

/* A payload starts a line, and has a NUL, which text has not. */
bool sniff_has_payload(struct bytes script)
{
	const uint8_t *nul = memchr(script.data, '\0', script.size);

	for (const uint8_t *at = script.data; nul && (at = memchr(at, '\n', (size_t)(nul - at)));) {
		const struct bytes rest = bytes_from(script, (size_t)(++at - script.data));
		const enum file_kind kind = find_format(rest, "").kind;

		if (kind == KIND_BINARY ||
		    (kind_holds_files(kind) && kind != KIND_POSSIBLE_ARCHIVE))
			return true;
	}
	return false;
}

bool sniff_is_collection(const char *path)
{
	uint8_t head[SNIFF_SIZE];
	struct stat status;

	if (text_equal(path, "-"))
		return true;
	if (stat(path, &status) != 0)
		return false;
	if (!S_ISREG(status.st_mode))
		return S_ISDIR(status.st_mode);

	AUTO_CLOSE const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	const ssize_t size = descriptor < 0 ? 0 : read(descriptor, head, sizeof(head));
	return kind_holds_files(
		sniff((struct bytes){ head, size > 0 ? (size_t)size : 0 }, path).kind);
}
