/* The images that `docker save`, an OCI layout or skopeo's dir: form describes. */
#pragma once

#include "scan/tree.h"

struct container {
	char *label;                         /* its tag or platform, to tell it from the others */
	char *library_path;                  /* LD_LIBRARY_PATH in its configuration, or NULL */
	const struct content *configuration; /* or NULL */
	ARRAY_OF(struct content *) layers;   /* lowest first; borrowed */
	size_t first_row, end_row;           /* of its files, once the audit has them */
	bool has_manifest;                   /* which Docker's older form lacks */
};

/* A file of an image, which another names by its digest. */
struct blob {
	struct content *content; /* borrowed */
	char *digest;            /* as in "sha256:12ab"; NULL for the top one of the dir: form */
	char *label;             /* only if it is the manifest of an image, or an index */
	size_t image;            /* the number of the image whose manifest it is */
	bool is_index;
};

/* Starts zeroed, but for the first. */
struct containers {
	const struct strlist *platforms; /* those that are wanted; all if it is empty */
	ARRAY_OF(struct container) images;
	ARRAY_OF(struct blob) blobs;
	struct strlist errors;
	struct strlist unsaved; /* the labels of images that are listed, and not there */
	size_t unwanted;
};

/*
 * Finds nothing unless `file` is what marks its directory as an image. The layers are flagged, and
 * the store of blobs leaves the tree, so that they are not checked as plain archives too.
 */
void containers_find(struct containers *found, struct tree *tree, const struct node *file);
void containers_clear(struct containers *found);
