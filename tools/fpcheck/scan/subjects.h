/* The digests by which an attestation names its inputs. A failure is an error of the audit. */
#pragma once

#include "scan/audit.h"
#include "scan/container.h"

/*
 * Names an input's images by their manifests, once each blob is seen to have its digest. False if
 * one has no manifest, so that the input must be named as well.
 */
bool subjects_add_images(struct audit *audit, const char *path, const struct containers *found);

/* Names a file by its bytes, and a directory by those of all its files. */
void subjects_add_input(struct audit *audit, const char *path, struct content *content,
			size_t first_row);

/*
 * Once the rows have verdicts. Consumers match a subject by its digest alone, so one with a part in
 * which nothing was verified would borrow the pass of the others. That one is dropped.
 */
void subjects_settle(struct audit *audit, const char *first_path);
