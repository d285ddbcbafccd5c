#include "policy/requirements.h"

#include <inttypes.h>

#include "base/sorted.h"
#include "base/text.h"
#include "discover/discover.h"
#include "discover/startup_code.h"
#include "elf/relocations.h"
#include "elf/sframe.h"
#include "policy/require_unwind.h"
#include "unwind/proof/proof.h"

enum {
	SEGMENT_SFRAME = 0x6474e554,
	ABI_AARCH64 = 2,
	ABI_AMD64 = 3,
};

static struct sframe_source find_table(const struct image *image, bool *has_segment)
{
	const GElf_Phdr *segment = image_segment_of_type(image, SEGMENT_SFRAME);
	const struct section *section = image_section_named(image, SFRAME_SECTION);
	struct sframe_source source = { 0 };

	if (section)
		source = (struct sframe_source){ section->bytes, section->address, false };
	else if (segment)
		source =
			(struct sframe_source){ bytes_slice(image_bytes_at(image, segment->p_vaddr),
							    0, segment->p_filesz),
						segment->p_vaddr, false };
	*has_segment = segment && segment->p_vaddr == source.address && segment->p_filesz != 0 &&
		       image_bytes_at(image, source.address).size >= source.bytes.size;
	source.as_assembled = !*has_segment && !sframe_claims_sorted(source.bytes);
	return source;
}

static bool is_sorted(const struct sframe *table)
{
	for (size_t i = 1; i < table->entries.count; i++) {
		if (table->entries.items[i].address < table->entries.items[i - 1].address)
			return false;
	}
	return table->claims_sorted;
}

static void judge_form(const struct sframe *table, bool has_segment, struct problems *problems)
{
	if (table->piece_count > 1)
		problems_add(problems, PROBLEM_SFRAME_CONCATENATED,
			     "the SFrame section is %zu tables, concatenated and not merged; "
			     "link with GNU ld",
			     table->piece_count);
	else if (!is_sorted(table))
		problems_add(problems, PROBLEM_SFRAME_UNSORTED,
			     "the SFrame table is not sorted, so it cannot be searched");
	if (!has_segment)
		problems_add(problems, PROBLEM_SFRAME_NO_SEGMENT,
			     "no PT_GNU_SFRAME segment leads a stack walker to the SFrame table");
}

/* An entry and an FDE are made from the same directives, so they have the same extent. */
static bool describes_code(const struct program *program, const struct sframe_entry *entry)
{
	const struct function *function = function_list_find(&program->list, entry->address);
	const struct fde *fde = eh_frame_find(&program->unwind, entry->address);

	if (code_map_bytes(&program->code, entry->address).size < entry->size)
		return false;
	if (!fde || (function && (function->flags & FUNCTION_PLT)))
		return true;
	return fde->address == entry->address && fde->size == entry->size;
}

/* Leaves the entries that hold, sorted and disjoint. */
static void drop_stale(struct sframe *table, const struct program *program,
		       struct problems *problems)
{
	size_t kept = 0;
	size_t stale = 0;
	uint64_t first_stale = 0;
	uint64_t end = 0;

	SORT_BY_ADDRESS(&table->entries);
	for (size_t i = 0; i < table->entries.count; i++) {
		const struct sframe_entry entry = table->entries.items[i];

		if (entry.size == 0)
			continue;
		if (entry.address >= end && describes_code(program, &entry)) {
			table->entries.items[kept++] = entry;
			end = entry.address + entry.size;
		} else if (stale++ == 0) {
			first_stale = entry.address;
		}
	}
	if (stale)
		problems_add(problems, PROBLEM_SFRAME_STALE,
			     "%zu of %zu SFrame entries are stale: no function matches the one at "
			     "0x%" PRIx64,
			     stale, table->entries.count, first_stale);
	table->entries.count = kept;
}

/* Any overlap will do: a symbol may include padding or a prefix that has no unwind rows. */
static bool covers(const struct sframe *table, const struct function *function)
{
	const size_t count = COUNT_BELOW(&table->entries, function_end(function));
	const struct sframe_entry *entry = count ? &table->entries.items[count - 1] : NULL;

	return entry && entry->address + entry->size > function->address;
}

static void judge_coverage(const struct sframe *table, const struct program *program,
			   struct sframe_summary *summary, struct problems *problems)
{
	for (size_t i = 0; i < program->list.functions.count; i++) {
		const struct function *function = &program->list.functions.items[i];

		if (startup_code_is(&program->list, i))
			continue;
		if (covers(table, function)) {
			summary->covered_functions++;
			continue;
		}

		problems_add(problems, PROBLEM_SFRAME_UNCOVERED, "no SFrame entry")->site =
			problem_site_of(program->image, function->name, function->address,
					function->address);
	}
}

static bool read_table(struct sframe *table, struct sframe_source source, enum arch arch,
		       struct problems *problems)
{
	AUTO(error_clear) struct error damage = { 0 };

	if (source.bytes.size == 0) {
		problems_add(problems, PROBLEM_SFRAME_MISSING, "there is no SFrame table: %s",
			     arch == ARCH_RISCV64
				     ? "the format does not cover this architecture"
				     : "it needs -Wa,--gsframe and unwind tables, and GNU ld "
				       "before 2.46 drops it with --gc-sections");
		return false;
	}
	if (sframe_parse(table, source, &damage) &&
	    table->abi != (arch == ARCH_X86_64 ? ABI_AMD64 : ABI_AARCH64))
		error_set(&damage, "it is for another architecture");
	if (damage.message)
		problems_add(problems, PROBLEM_SFRAME_DAMAGED, "the SFrame table is unusable: %s",
			     damage.message);
	return damage.message == NULL;
}

static bool judge_rows(const struct sframe *table, const struct program *program,
		       struct sframe_summary *summary, struct problems *problems,
		       struct error *error)
{
	AUTO(conclusions_clear) struct conclusions conclusions = { 0 };

	if (!prove_table(&(struct table){ program, table }, 1, &conclusions, error))
		return false;
	add_wrong_rows(program, &conclusions, PROBLEM_SFRAME_WRONG, problems);
	for (size_t i = 0; i < conclusions.count; i++)
		summary->undecided_entries += conclusions.items[i].standing == STANDING_UNDECIDED;
	return true;
}

bool require_sframe(const struct image *image, struct sframe_summary *summary,
		    struct problems *problems, struct error *error)
{
	AUTO(sframe_clear) struct sframe table = { 0 };
	AUTO(program_clear) struct program program = { 0 };
	bool has_segment = false;
	struct sframe_source source = find_table(image, &has_segment);
	const struct section *section = image_section_named(image, SFRAME_SECTION);
	AUTO_FREE uint8_t *relocated =
		section && image->type == ET_REL ? relocations_apply(image, section) : NULL;

	if (relocated)
		source = (struct sframe_source){ { relocated, source.bytes.size },
						 source.address,
						 true };
	*summary = (struct sframe_summary){ 0 };
	if (!read_table(&table, source, image->arch, problems))
		return true;
	summary->version = table.version;
	summary->entries = table.entries.count;
	for (size_t i = 0; i < table.entries.count; i++)
		summary->rows += table.entries.items[i].row_count;
	if (!program_load(&program, image, error))
		return false;
	if (image->type == ET_REL) {
		SORT_BY_ADDRESS(&table.entries);
		return judge_rows(&table, &program, summary, problems, error);
	}
	judge_form(&table, has_segment, problems);
	drop_stale(&table, &program, problems);
	judge_coverage(&table, &program, summary, problems);
	return judge_rows(&table, &program, summary, problems, error);
}
