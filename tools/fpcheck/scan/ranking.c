#include "scan/ranking.h"

#include <stdlib.h>

#include "base/text.h"

/* A static archive that has one member with code is not unverified. */
static const int weight_in_archive[STATUS_COUNT] = {
	[STATUS_UNVERIFIED] = 0, [STATUS_PASS] = 1, [STATUS_FAIL] = 2, [STATUS_ERROR] = 3
};

static const int place_in_report[STATUS_COUNT] = {
	[STATUS_ERROR] = 0, [STATUS_FAIL] = 1, [STATUS_UNVERIFIED] = 2, [STATUS_PASS] = 3
};

void ranking_visit(struct output *output, const struct row *row, file_visitor *visit, void *context)
{
	if (row->error) {
		visit(output, row,
		      &(struct checked_file){ .path = row->path,
					      .member = row->member,
					      .status = STATUS_ERROR,
					      .cause = row->error },
		      context);
		return;
	}
	for (size_t i = 0; i < row->content->records.count; i++) {
		struct checked_file file = row->content->records.items[i]->file;
		AUTO_FREE char *path = text_format("%s%s", row->path, file.path);
		AUTO_FREE char *member =
			row->member ? text_format("%s%s", row->member, file.path) : NULL;

		file.path = path;
		file.member = member;
		file.libraries = row->has_libraries ? &row->libraries : NULL;

		bool *accepted = output_judge(output, &file);
		visit(output, row, &file, context);
		free(accepted);
	}
}

static void add_up(struct output *output, const struct row *row, const struct checked_file *file,
		   void *context)
{
	struct ranked_row *ranked = context;

	(void)output;
	(void)row;
	if (weight_in_archive[file->status] > weight_in_archive[ranked->status])
		ranked->status = file->status;
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		ranked->counts[verdict] += file->verification.counts[verdict];
	for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
		ranked->standings[standing] += file->unwind.counts[standing];
	for (size_t i = 0; i < file->exempted.count; i++)
		ranked->exempted +=
			file->exempted.items[i].functions + file->exempted.items[i].problems;
	ranked->accepted_by_link += file->accepted_by_link;
	ranked->baseline_count += file->baseline_count;
	ranked->failures += file->verification.counts[VERDICT_VIOLATION] + file->problems.count -
			    file->baseline_count;
}

static int compare_rows(const void *a, const void *b)
{
	const struct ranked_row *left = a;
	const struct ranked_row *right = b;

	if (left->status != right->status)
		return place_in_report[left->status] - place_in_report[right->status];
	if (left->failures != right->failures)
		return left->failures > right->failures ? -1 : 1;

	const int by_path = strcmp(left->row->path, right->row->path);
	if (by_path != 0 || !left->row->error || !right->row->error)
		return by_path;
	return strcmp(left->row->error, right->row->error);
}

static void prepare_baseline(struct baseline *baseline, const struct audit *audit)
{
	for (size_t i = 0; i < audit->rows.count; i++)
		baseline_expect(baseline, audit->rows.items[i]->member);
	for (size_t i = 0; i < audit->left_out.count; i++)
		baseline_expect(baseline, audit->left_out.items[i]->member);
	for (size_t i = 0; i < audit->left_out.count; i++)
		baseline_spare(baseline, audit->left_out.items[i]->path,
			       audit->left_out.items[i]->member);
}

struct ranked_row *ranking_make(struct output *output, const struct audit *audit)
{
	struct ranked_row *ranking = memory_new(audit->rows.count, sizeof(*ranking));

	prepare_baseline(&output->baseline, audit);
	for (size_t i = 0; i < audit->rows.count; i++) {
		ranking[i] = (struct ranked_row){ .row = audit->rows.items[i],
						  .status = STATUS_UNVERIFIED };
		ranking_visit(output, ranking[i].row, add_up, &ranking[i]);
	}
	qsort(ranking, audit->rows.count, sizeof(*ranking), compare_rows);
	return ranking;
}
