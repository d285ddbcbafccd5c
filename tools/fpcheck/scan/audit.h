/* Every binary in some directories, archives and images, each under the name that it ships with. */
#pragma once

#include "output/attestation.h"
#include "scan/filter.h"
#include "scan/tree.h"

/* A file, or the directory or archive that holds some. */
struct place {
	const char *path;
	const char *member;
	const char *location;
	enum choice choice;
	bool is_input; /* the user named it */
	bool is_on_disk;
	bool is_directory;
	bool is_payload;
};

struct row {
	char *path;
	char *member;            /* within the innermost directory or archive, or NULL */
	char *location;          /* the file on disk that holds it */
	char *error;             /* if so, it has no content */
	struct content *content; /* its records */
	struct tree *tree;       /* where it lives for the dynamic loader; NULL if not known */
	struct node *node;
	struct strlist libraries;
	enum choice choice;
	bool is_payload;    /* in a zip or compressed file that the user did not name */
	bool has_libraries; /* they were looked for */
	size_t loaded_by;   /* how many of the other rows load it */
};

/* Rows that a subject of the attestation stands for. An index has such a part for each image. */
struct subject_part {
	size_t subject;
	size_t first_row, end_row;
};

/* Starts zeroed, but for the first four. */
struct audit {
	const struct checker *checker;
	const char *root_path; /* or NULL */
	struct filter filter;
	bool names_subjects;

	ARRAY_OF(struct row *) rows;
	ARRAY_OF(struct tree *) trees;
	ARRAY_OF(struct content *) contents;
	struct tree *host;
	struct tree *root; /* the host, without a `root_path` */
	struct subjects subjects;
	ARRAY_OF(struct subject_part) subject_parts;
	bool has_named_input; /* the current one, by its images' manifests */
	size_t entries_applied;
	size_t library_probes;
	ARRAY_OF(struct row *) left_out;
	size_t left_out_platforms;
	struct strlist only_names; /* of all files that packages are asked about, if known */
	bool found_database;
};

void audit_clear(struct audit *audit);

struct needs audit_needs(const struct audit *audit);

/* `disk_root` is as for tree_new(). */
struct tree *audit_add_tree(struct audit *audit, const char *disk_root);

/* Copies the strings, of which `member` may be NULL. The row starts as taken. */
struct row *audit_add_row(struct audit *audit, const char *path, const char *member,
			  const char *location);
void audit_add_errors(struct audit *audit, const char *path, const char *location,
		      const struct strlist *errors);

/* The tree's package databases, which are read on the first call; see packages_open(). */
struct listing *audit_packages(struct tree *tree, const struct strlist *wanted);

/* A file on disk lives under its real name: in the root, if it lies there. */
struct node *audit_locate(const struct audit *audit, const char *path, struct tree **tree);

/* Moves the rows that the filter did not take to `left_out`. */
void audit_drop_left_out(struct audit *audit);
