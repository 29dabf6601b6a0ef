// Reads a variant file, and checks its names by the rules of every system, so that a file which
// works on Linux also works on Windows and macOS.
#include "core/cli/variants/variant_file.h"

#include <string.h>

#include "core/host/platform/strings.h"
#include "core/host/support/encoding.h"
#include "core/host/support/hash_map.h"

// docs/limits.md states these. A name leaves room in 255 bytes for the suffix of an extra output.
enum { MAX_BYTES = 16 << 20, MAX_NODES = 10000000, MAX_VARIANTS = 100000, MAX_NAME_LENGTH = 180 };

static char* lower_case(arena* a, const char* name) {
  char* lower = arena_string(a, name, strlen(name));
  for (char* at = lower; *at; at++) {
    if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
  }
  return lower;
}

// Windows takes these for devices, whatever suffix follows.
static bool is_device_name(const char* lower) {
  static const char* const patterns[] = {"con", "prn", "aux", "nul", "com[0-9]", "lpt[0-9]"};
  char stem[MAX_NAME_LENGTH + 1] = "";
  size_t length = strcspn(lower, ".");
  while (length && lower[length - 1] == ' ') length--;
  memcpy(stem, lower, length);
  for (size_t i = 0; i < COUNT_OF(patterns); i++) {
    if (os_matches_wildcards(patterns[i], stem)) return true;
  }
  return false;
}

// Why the name cannot be that of a file, or NULL. Letters outside ASCII are left out because file
// systems disagree on which of them are the same.
static const char* fault_of_name(const char* lower) {
  if (!*lower || strlen(lower) > MAX_NAME_LENGTH) return "It must have 1 to 180 characters.";
  if (lower[strspn(lower, "abcdefghijklmnopqrstuvwxyz0123456789 _-+=,.@")])
    return "Use only ASCII letters, digits, spaces and the characters _-+=,.@ in it.";
  if (strchr(". ", *lower)) return "It must not start with a dot or a space.";
  // It could also be the name of another variant's extra output.
  if (file_has_suffix(lower, ".spv") || strstr(lower, ".spv."))
    return "Leave out '.spv', which is added to it.";
  return is_device_name(lower) ? "Windows keeps it for a device." : NULL;
}

static void check_names(const reader* r, const node* variants) {
  hash_map seen = {.heap = r->arena->heap};
  for (uint32_t i = 0; i < variants->count; i++) {
    const node* name = node_key(variants, i);
    const char* lower = lower_case(r->arena, name->text);
    const char* fault = fault_of_name(lower);
    if (fault) {
      reader_fail(r, name->place, "The variant '%.200s' cannot give its name to a file. %s",
                  name->text, fault);
    }
    uint32_t* earlier = hash_map_slot_bytes(&seen, lower, strlen(lower));
    if (*earlier) {
      const node* other = node_key(variants, *earlier - 1);
      reader_fail(r, name->place,
                  "The variant '%s' differs only in case from '%s' on line %u, so on Windows and "
                  "macOS they would be one file. Rename one.",
                  name->text, other->text, other->place.line);
    }
    *earlier = i + 1;
  }
  hash_map_free(&seen);
}

static shader_variant read_variant(const reader* r, const spec_constants* constants,
                                   const char* name, const node* map) {
  expect_map(r, map, arena_format(r->arena, "the variant '%s'", name));
  spvp_spec_value* values = ARENA_NEW(r->arena, spvp_spec_value, map->count);
  hash_map seen = {.heap = r->arena->heap};
  for (uint32_t i = 0; i < map->count; i++) {
    const node* key = node_key(map, i);
    uint32_t spec_id = expect_spec_id(r, constants, key);
    uint32_t* earlier = hash_map_slot(&seen, spec_id);
    if (*earlier) {
      const node* other = node_key(map, *earlier - 1);
      reader_fail(r, key->place,
                  "The variant '%s' sets SpecId %u twice: as '%s' here, and as '%s' on line %u. "
                  "Keep one, or spell them alike if one is to override a merged value.",
                  name, spec_id, key->text, other->text, other->place.line);
    }
    *earlier = i + 1;
    values[i].id = spec_id;
    values[i].bits = expect_spec_bits(r, constants, spec_id, key, node_value(map, i));
  }
  hash_map_free(&seen);
  return (shader_variant){name, {values, map->count, 0}};
}

static const node* read_variant_map(const reader* r, const char* path) {
  static const char* const keys[] = {"$schema", "version", "variants", NULL};
  file_contents file;
  if (!file_read_text(r->arena->heap, path, MAX_BYTES, &file, r->sink)) reader_stop(r);
  const node* root = document_parse_within(r, file.bytes, file.size, path, MAX_NODES);
  heap_free(r->arena->heap, file.bytes);
  expect_version(r, expect_map(r, root, "a variant file"));
  expect_keys(r, root, keys);
  const node* variants = expect_map(r, node_get(root, "variants"), "`variants`");
  if (!variants->count) {
    reader_fail(r, (diag_place){path, variants->place.line, variants->place.column},
                "The file has no variants. Under `variants`, write a line such as "
                "`day: {SHADOWS: true}` for each.");
  }
  if (variants->count > MAX_VARIANTS) {
    reader_fail(r, node_key(variants, MAX_VARIANTS)->place,
                "The file has more than the limit of %d variants.", MAX_VARIANTS);
  }
  return variants;
}

shader_variant_vec variant_file_read(const reader* r, const char* path,
                                     const spec_constants* constants) {
  const node* map = read_variant_map(r, path);
  check_names(r, map);
  shader_variant* variants = ARENA_RAW(r->arena, shader_variant, map->count);
  for (uint32_t i = 0; i < map->count; i++)
    variants[i] = read_variant(r, constants, node_key(map, i)->text, node_value(map, i));
  return (shader_variant_vec){variants, map->count, 0};
}
