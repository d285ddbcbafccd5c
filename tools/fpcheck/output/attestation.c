#include "output/attestation.h"

#include <stdlib.h>

void attestation_begin(struct attestation *attestation, struct json_writer *json,
		       const struct subjects *subjects)
{
	json->out = memory_checked(open_memstream(&attestation->text, &attestation->size));
	json_begin_object(json, NULL);
	json_put_text(json, "_type", "https://in-toto.io/Statement/v1");
	json_begin_array(json, "subject");
	for (size_t i = 0; i < subjects->count; i++) {
		json_new_line(json);
		json_begin_object(json, NULL);
		json_put_text(json, "name", subjects->items[i].name);
		json_begin_object(json, "digest");
		json_put_text(json, subjects->items[i].algorithm, subjects->items[i].digest);
		json_end_object(json);
		json_end_object(json);
	}
	json_end_array(json);
	json_new_line(json);
	json_put_text(json, "predicateType", "urn:fpcc:check:v1");
	json_new_line(json);
}

void attestation_end(struct attestation *attestation, struct json_writer *json, bool is_complete)
{
	json_end_object(json);

	const bool was_written = !ferror(json->out);
	fclose(json->out);
	memory_checked(was_written ? attestation->text : NULL);
	if (is_complete)
		fwrite(attestation->text, 1, attestation->size, stdout);
	free(attestation->text);
}

void subjects_clear(struct subjects *subjects)
{
	for (size_t i = 0; i < subjects->count; i++) {
		free(subjects->items[i].name);
		free(subjects->items[i].digest);
	}
	free(subjects->items);
}
