// Finds equal variants by a digest, and then compares their bytes, because an engine will load one
// in place of the other. It holds the files of two variants at a time.
#include "core/cli/variants/index.h"

#include <errno.h>
#include <string.h>

#include "core/cli/files/extra_files.h"
#include "core/cli/json/json.h"
#include "core/host/support/digest.h"

typedef struct indexer {
  const file_run* run;
  path_vec extra_names;
  hash_map by_digest;  // to the first variant that has it, plus one
  text own, other;     // the files of the two variants that are being compared
  struct arena arena;
  diag_sink* sink;
} indexer;

// The size comes first, so that the bytes of one file cannot pass for those of the next.
static bool append_file(text* out, const char* path, diag_sink* sink) {
  file_contents file;
  if (!file_read(out->heap, path, &file, sink)) return false;
  text_format(out, "%zu:", file.size);
  text_append(out, file.bytes, file.size);
  heap_free(out->heap, file.bytes);
  return true;
}

static bool read_files(indexer* x, uint32_t variant, text* out) {
  const char* module = x->run->mirror.files.items[variant].output;
  out->length = 0;
  arena_reset(&x->arena);
  bool is_read = append_file(out, module, x->sink);
  for (uint32_t i = 0; is_read && i < x->extra_names.count; i++) {
    const char* path = extra_file_path(&x->arena, module, x->extra_names.items[i]);
    text_add_char(out, ',');
    is_read = file_identify(path).kind == FILE_MISSING || append_file(out, path, x->sink);
  }
  return is_read;
}

// Finds the first variant that equals this one, which may be itself.
static bool find_first_equal(indexer* x, uint32_t variant, uint32_t* first) {
  if (!read_files(x, variant, &x->own)) return false;
  for (uint64_t digest = digest_bytes(0, x->own.bytes, x->own.length);; digest++) {
    uint32_t* slot = hash_map_slot(&x->by_digest, digest);
    if (!*slot) *slot = variant + 1;
    *first = *slot - 1;
    if (*first == variant) return true;
    if (!read_files(x, *first, &x->other)) return false;
    if (x->own.length == x->other.length && !memcmp(x->own.bytes, x->other.bytes, x->own.length))
      return true;
  }
}

bool variant_index_write(const char* path, const file_run* run, shader_variant_vec variants,
                         heap* h, diag_sink* sink) {
  indexer x = {.run = run,
               .extra_names = extra_output_names(run->pipeline, h),
               .by_digest.heap = h,
               .own.heap = h,
               .other.heap = h,
               .arena.heap = h,
               .sink = sink};
  text out = {.heap = h};
  json_writer w = {.out = &out};
  json_begin_object(&w);
  json_integer(json_key(&w, "version"), 1);
  json_begin_array(json_key(&w, "variants"));
  for (uint32_t i = 0, first = 0; i < variants.count; i++) {
    if (!find_first_equal(&x, i, &first)) return false;
    json_new_line(&w, 2);
    json_begin_object(&w);
    json_text(json_key(&w, "name"), variants.items[i].name);
    json_text(json_key(&w, "file"), os_file_name(run->mirror.files.items[i].output));
    json_text(json_key(&w, "same_as"), variants.items[first].name);
    json_end(&w);
  }
  json_new_line(&w, 0);
  json_end(&w);
  json_integer(json_key(&w, "distinct"), x.by_digest.count);
  json_end(&w);
  text_add_char(&out, '\n');
  return file_write(path, out.bytes, out.length, sink);
}

bool variant_index_remove(const char* path, diag_sink* sink) {
  int error = os_remove_file(path);
  if (!error || error == ENOENT) return true;
  diag_report(sink, DIAG_ERROR, (diag_place){.file = path},
              "Cannot remove the index of an earlier run: %s.", strerror(error));
  return false;
}
