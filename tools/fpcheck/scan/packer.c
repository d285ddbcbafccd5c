#include "scan/packer.h"

#define UPX_MAGIC "UPX!"
#define APPIMAGE_MAGIC "AI"

enum {
	UPX_TRAILER_SIZE = 36,
	UPX_CHECKSUM_SIZE = 4,
	APPIMAGE_OFFSET = 8,
};

/* Its magic follows the program headers, and starts its trailer. Something may be appended. */
static bool is_upx(const struct image *image)
{
	const size_t headers = sizeof(Elf64_Ehdr) + image->segment_count * sizeof(Elf64_Phdr);

	return image->type != ET_REL &&
	       (bytes_start_with(bytes_from(image->bytes, headers + UPX_CHECKSUM_SIZE),
				 UPX_MAGIC) ||
		bytes_start_with(bytes_from(image->bytes, image->bytes.size - UPX_TRAILER_SIZE),
				 UPX_MAGIC));
}

struct packing packer_recognise(const struct image *image)
{
	if (is_upx(image))
		return (struct packing){ "it is packed with UPX; `upx -d` unpacks it", false };
	if (bytes_start_with(bytes_from(image->bytes, APPIMAGE_OFFSET), APPIMAGE_MAGIC))
		return (struct packing){ "it is packed as an AppImage, whose files were not read",
					 true };
	if (image_section_named(image, "pydata"))
		return (struct packing){ "it is packed with PyInstaller, whose files were not read",
					 true };
	return (struct packing){ 0 };
}
