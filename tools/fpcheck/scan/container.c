#include "scan/container.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/bounds.h"

#define MISSING "it is missing"

struct search {
	struct containers *found;
	struct tree *tree;
	struct node *directory;
	struct map *known_errors;
	bool is_flat;        /* skopeo's dir: form, which has no folder of blobs */
	bool is_from_docker; /* whose index may name platforms that were not saved */
};

static const char *string_in(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static struct content *content_at(const struct search *search, const char *path)
{
	const struct node *node = tree_find(search->tree, search->directory, path);

	return node ? node->inode->content : NULL;
}

static void add_error(const struct search *search, const char *what, const char *path,
		      const char *cause)
{
	const bool is_there = tree_find(search->tree, search->directory, path) != NULL;
	AUTO_FREE char *error = text_format("%s %s: %s", what, path, is_there ? cause : MISSING);

	/* Images share their layers. */
	if (!map_get(search->known_errors, error))
		strlist_add(&search->found->errors, error);
	map_set(search->known_errors, error, search->found);
}

/* A NULL `what` keeps a failure quiet. */
static json_t *load(const struct search *search, const char *what, const char *path)
{
	const struct content *content = content_at(search, path);
	json_error_t error = { .text = "it is not JSON, or larger than the limit" };
	json_t *json = content && content->text
			       ? json_loadb(content->text, content->text_size, 0, &error)
			       : NULL;

	if (!json && what)
		add_error(search, what, path, error.text);
	return json;
}

/* "arm64" or "arm/v7", from a descriptor's platform or a configuration; or NULL. */
static char *platform_of(const json_t *object)
{
	const char *architecture = string_in(object, "architecture");
	const char *variant = string_in(object, "variant");

	if (!architecture)
		return NULL;
	return variant ? text_format("%s/%s", architecture, variant) : text_copy(architecture);
}

/* Images often leave out their architecture's first variant. */
static const char *with_variant(const char *platform)
{
	if (text_equal(platform, "arm64"))
		return "arm64/v8";
	return text_equal(platform, "amd64") ? "amd64/v1" : platform;
}

/* BuildKit files its attestations under the platform "unknown". */
static bool is_wanted(const struct search *search, const char *platform)
{
	const struct strlist *wanted = search->found->platforms;

	if (wanted->count == 0 || !platform || text_equal(platform, "unknown"))
		return true;
	for (size_t i = 0; i < wanted->count; i++) {
		const char *bare = text_after(wanted->items[i], "linux/");

		if (path_is_within(with_variant(platform), bare ? bare : wanted->items[i]))
			return true;
	}
	return false;
}

static void container_clear(struct container *image)
{
	free(image->label);
	free(image->library_path);
	free(image->layers.items);
}

/* False if it is for a platform that is not wanted. */
static bool configure(const struct search *search, struct container *image, const char *path)
{
	json_auto_t *configuration = load(search, NULL, path);
	const json_t *variables = json_object_get(json_object_get(configuration, "config"), "Env");
	AUTO_FREE char *platform = platform_of(configuration);

	image->configuration = content_at(search, path);
	for (size_t i = 0; i < json_array_size(variables); i++) {
		const char *variable = json_string_value(json_array_get(variables, i));
		const char *value = variable ? text_after(variable, "LD_LIBRARY_PATH=") : NULL;

		if (value)
			text_replace(&image->library_path, text_copy(value));
	}
	return is_wanted(search, platform);
}

static bool is_same_image(const struct container *a, const struct container *b)
{
	return a->configuration == b->configuration && a->layers.count == b->layers.count &&
	       (a->layers.count == 0 || memcmp(a->layers.items, b->layers.items,
					       a->layers.count * sizeof(*a->layers.items)) == 0);
}

/* Takes it over, and returns its number. Docker lists an image in both of its forms. */
static size_t add_image(const struct search *search, struct container *image)
{
	struct containers *found = search->found;

	for (size_t i = 0; i < found->images.count; i++) {
		if (image->has_manifest && !found->images.items[i].has_manifest &&
		    is_same_image(image, &found->images.items[i])) {
			found->images.items[i].has_manifest = true;
			return i;
		}
	}
	ARRAY_PUSH(&found->images, *image);
	*image = (struct container){ 0 };
	return found->images.count - 1;
}

/* With a NULL `image`, the layer is only kept from being checked as a plain archive. */
static void add_layer(const struct search *search, struct container *image, const char *path)
{
	struct content *layer = content_at(search, path);

	if (layer)
		layer->is_layer = true;
	if (!image)
		return;
	for (size_t i = 0; layer && i < layer->errors.count; i++)
		add_error(search, "layer", path, layer->errors.items[i]);
	if (layer && layer->has_entries)
		ARRAY_PUSH(&image->layers, layer);
	else if (!layer || layer->errors.count == 0)
		add_error(search, "layer", path, "it is not a tar file");
}

static void refuse_more_images(const struct search *search)
{
	strlist_take(&search->found->errors,
		     text_format("it holds more than the limit of %d images", MOST_IMAGES));
}

static bool is_docker_image(const json_t *manifest)
{
	return string_in(manifest, "Config") && json_is_array(json_object_get(manifest, "Layers"));
}

static void read_docker_image(const struct search *search, const json_t *manifest)
{
	const json_t *layers = json_object_get(manifest, "Layers");
	const char *configuration = string_in(manifest, "Config");
	const char *tag =
		json_string_value(json_array_get(json_object_get(manifest, "RepoTags"), 0));
	AUTO(container_clear)
	struct container image = { .label = text_copy(tag ? tag : configuration) };
	const bool is_taken = configure(search, &image, configuration);

	for (size_t i = 0; i < json_array_size(layers); i++) {
		const char *path = json_string_value(json_array_get(layers, i));

		add_layer(search, is_taken ? &image : NULL, path ? path : "(unnamed)");
	}
	if (is_taken)
		add_image(search, &image);
	else
		search->found->unwanted++;
}

/* Whether there are any. */
static bool read_docker_images(const struct search *search)
{
	/* Many a program has a manifest.json; only Docker's comes with this file. */
	const bool must_be_one = tree_find(search->tree, search->directory, "repositories") &&
				 tree_find(search->tree, search->directory, "manifest.json");
	json_auto_t *manifests = load(search, must_be_one ? "manifest" : NULL, "manifest.json");
	size_t count = 0;

	for (size_t i = 0; i < json_array_size(manifests); i++)
		count += is_docker_image(json_array_get(manifests, i));
	if (count > MOST_IMAGES)
		refuse_more_images(search);
	else if (count && count < json_array_size(manifests))
		add_error(search, "manifest", "manifest.json", "an image lacks Config or Layers");
	for (size_t i = 0; count <= MOST_IMAGES && i < json_array_size(manifests); i++) {
		if (is_docker_image(json_array_get(manifests, i)))
			read_docker_image(search, json_array_get(manifests, i));
	}
	return count != 0;
}

static char *blob_path(const struct search *search, const json_t *descriptor)
{
	const char *digest = string_in(descriptor, "digest");
	char *path = text_format("blobs/%s", digest ? digest : "(unnamed)");
	char *colon = strchr(path, ':');

	if (colon && search->is_flat)
		text_replace(&path, text_copy(colon + 1));
	else if (colon)
		*colon = '/';
	return path;
}

static char *manifest_path(const struct search *search, const json_t *descriptor)
{
	AUTO_FREE char *blob = blob_path(search, descriptor);

	return text_format("%s%s", blob, search->is_flat ? ".manifest.json" : "");
}

static const char *tag_of(const json_t *descriptor)
{
	return string_in(json_object_get(descriptor, "annotations"),
			 "org.opencontainers.image.ref.name");
}

static char *oci_label(const struct search *search, const json_t *descriptor)
{
	char *label = tag_of(descriptor) ? text_copy(tag_of(descriptor))
					 : platform_of(json_object_get(descriptor, "platform"));

	return label ? label : blob_path(search, descriptor);
}

/* It takes over the label of `blob`, and fills in its content and digest. */
static void add_blob(const struct search *search, const json_t *descriptor, const char *path,
		     struct blob blob)
{
	const char *digest = string_in(descriptor, "digest");

	blob.content = content_at(search, path);
	if (!blob.content) {
		free(blob.label);
		return;
	}
	blob.digest = digest ? text_copy(digest) : NULL;
	ARRAY_PUSH(&search->found->blobs, blob);
}

/* Signatures, attestations and bills of materials are stored as layers too, and hold no code. */
static bool is_document(const struct search *search, const char *type, const char *path)
{
	const struct content *content = content_at(search, path);

	return text_matches_any(type, TEXTS("text/*", "*[/+.]json", "*[/+.]json;*", "*[/+]xml",
					    "*[/+]yaml", "*/cose", "*/pgp-signature", "*/spdx")) &&
	       !(content && (content->has_entries || content_is_binary(content)));
}

/* Whether it is one of the root file system, even if it is damaged. */
static bool read_oci_layer(const struct search *search, struct container *image,
			   const json_t *layer)
{
	const char *type = string_in(layer, "mediaType");
	AUTO_FREE char *path = blob_path(search, layer);

	if (type && is_document(search, type, path))
		return false;
	if (image && type && !strstr(type, "tar")) {
		AUTO_FREE char *cause = text_format("its type %s is not read", type);

		add_error(search, "layer", path, cause);
		image = NULL;
	}
	add_layer(search, image, path);
	if (image)
		add_blob(search, layer, path, (struct blob){ 0 });
	return true;
}

static void read_oci_image(const struct search *search, const json_t *descriptor, const char *path,
			   const json_t *manifest, bool is_taken)
{
	const json_t *layers = json_object_get(manifest, "layers");
	const json_t *configuration = json_object_get(manifest, "config");
	AUTO_FREE char *configuration_path = blob_path(search, configuration);
	AUTO(container_clear)
	struct container image = { .label = oci_label(search, descriptor), .has_manifest = true };
	bool has_files = false;

	/* A runtime chooses by the index, if that names a platform. */
	is_taken &= configure(search, &image, configuration_path) ||
		    json_object_get(descriptor, "platform") != NULL;
	for (size_t i = 0; i < json_array_size(layers); i++)
		has_files |=
			read_oci_layer(search, is_taken ? &image : NULL, json_array_get(layers, i));
	search->found->unwanted += has_files && !is_taken;
	if (!is_taken)
		return;

	struct blob blob = { 0 };
	if (has_files) {
		if (string_in(configuration, "digest") &&
		    !tree_find(search->tree, search->directory, configuration_path))
			add_error(search, "configuration", configuration_path, MISSING);
		blob.label = text_copy(image.label);
		blob.image = add_image(search, &image);
	}
	add_blob(search, descriptor, path, blob);
	add_blob(search, configuration, configuration_path, (struct blob){ 0 });
}

/* Docker keeps the manifests of some platforms whose layers it never fetched. */
static bool was_saved(const struct search *search, const char *path)
{
	json_auto_t *manifest = load(search, NULL, path);
	const json_t *layers = json_object_get(manifest, "layers");

	for (size_t i = 0; i < json_array_size(layers); i++) {
		AUTO_FREE char *layer = blob_path(search, json_array_get(layers, i));

		if (tree_find(search->tree, search->directory, layer))
			return true;
	}
	return json_array_size(layers) == 0 && tree_find(search->tree, search->directory, path);
}

/* An index adds its manifests to `pending`. A NULL `descriptor` is the top of the dir: form. */
static void read_manifest(const struct search *search, const json_t *descriptor, const char *path,
			  json_t *pending)
{
	AUTO_FREE char *platform = platform_of(json_object_get(descriptor, "platform"));
	const bool is_taken = is_wanted(search, platform);

	if (platform && (search->is_from_docker || !is_taken) && !was_saved(search, path)) {
		if (!is_taken)
			search->found->unwanted++;
		else if (!text_equal(platform, "unknown"))
			strlist_add(&search->found->unsaved, platform);
		return;
	}

	json_auto_t *manifest = load(search, "manifest", path);
	if (json_is_array(json_object_get(manifest, "layers")))
		read_oci_image(search, descriptor, path, manifest, is_taken);
	else if (json_array_extend(pending, json_object_get(manifest, "manifests")) == 0)
		add_blob(search, descriptor, path,
			 (struct blob){
				 .label = text_copy(tag_of(descriptor) ? tag_of(descriptor) : ""),
				 .is_index = true });
	else if (manifest)
		add_error(search, "manifest", path, "it lists no manifests or layers");
}

static void read_oci_images(const struct search *search)
{
	json_auto_t *index = search->is_flat ? NULL : load(search, "index", "index.json");
	json_auto_t *pending = json_array();
	AUTO(strlist_clear) struct strlist seen = { 0 };

	if (search->is_flat)
		read_manifest(search, NULL, "manifest.json", pending);
	else if (index && json_array_extend(pending, json_object_get(index, "manifests")) != 0)
		add_error(search, "index", "index.json", "it lists no manifests");
	for (size_t i = 0; i < json_array_size(pending); i++) {
		AUTO_FREE char *path = manifest_path(search, json_array_get(pending, i));

		if (i == MOST_IMAGES) {
			refuse_more_images(search);
			return;
		}
		if (!strlist_contains(&seen, path))
			read_manifest(search, json_array_get(pending, i), path, pending);
		strlist_add(&seen, path);
	}
}

static bool is_flat_marker(const struct node *file)
{
	const struct content *content = file->inode->content;

	return text_equal(file->name, "version") && content && content->text;
}

void containers_find(struct containers *found, struct tree *tree, const struct node *file)
{
	AUTO(map_clear) struct map known_errors = { 0 };
	struct search search = { found, tree, file->parent, &known_errors, is_flat_marker(file),
				 false };

	if ((!search.is_flat && !text_is_any(file->name, TEXTS("manifest.json", "oci-layout"))) ||
	    !node_is_present(file))
		return;
	if (search.is_flat) {
		read_oci_images(&search);
		return;
	}

	/* containerd writes both forms, and lists only one platform in Docker's. */
	const bool is_layout = tree_find(tree, file->parent, "oci-layout") != NULL;
	if (is_layout && !text_equal(file->name, "oci-layout"))
		return;
	search.is_from_docker = read_docker_images(&search);
	if (!is_layout)
		return;
	/* The index has them again. */
	found->unwanted = 0;
	read_oci_images(&search);

	struct node *blobs = map_get(&file->parent->children, "blobs");
	if (blobs)
		blobs->is_removed = true;
}

void containers_clear(struct containers *found)
{
	for (size_t i = 0; i < found->images.count; i++)
		container_clear(&found->images.items[i]);
	for (size_t i = 0; i < found->blobs.count; i++) {
		free(found->blobs.items[i].digest);
		free(found->blobs.items[i].label);
	}
	free(found->images.items);
	free(found->blobs.items);
	strlist_clear(&found->errors);
	strlist_clear(&found->unsaved);
}
