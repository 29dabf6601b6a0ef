// The kinds of variant: how each is spelled, what reports call it, and where its files are.
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/host/support/digest.h"
#include "core/host/support/hash_map.h"

// A longer label would make the tables too wide for a terminal.
enum { MAX_LABEL = 24 };

static const char* after_prefix(const char* string, const char* prefix) {
  return strncmp(string, prefix, strlen(prefix)) ? NULL : string + strlen(prefix);
}

const char* ab_read_variant(ab_variant* variant, const char* operand) {
  *variant = (ab_variant){.name = operand, .kind = VARIANT_PIPELINE};
  if (!strcmp(operand, "input")) {
    variant->kind = VARIANT_INPUT;
  } else if ((variant->source = after_prefix(operand, "folder:"))) {
    variant->kind = VARIANT_FOLDER;
    if (!*variant->source) return "names no folder. Write it as folder:DIR";
  } else if ((variant->source = after_prefix(operand, "command:"))) {
    variant->kind = VARIANT_COMMAND;
    if (!strstr(variant->source, "{in}") || !strstr(variant->source, "{out}"))
      return "needs {in} and {out}, as in \"command:spirv-opt -O {in} -o {out}\"";
  }
  return NULL;
}

binding_list ab_bindings(const ab_variant* variant) {
  return variant->kind == VARIANT_PIPELINE ? plan_of(variant->pipeline)->bindings
                                           : (binding_list){0};
}

bool ab_has_metric(const ab_variant* variant, const metric* m) {
  return m->origin != METRIC_TIME || variant->kind == VARIANT_PIPELINE ||
         variant->kind == VARIANT_COMMAND;
}

bool ab_runs_commands(const experiment* x) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    if (x->variants.items[v].kind == VARIANT_COMMAND) return true;
  }
  return false;
}

// Labels

// "/opt/bin/spirv-opt -O {in} -o {out}" gives "spirv-opt -O". Words that do not fit are left out.
static const char* command_label(arena* a, const char* line) {
  const char* label = "";
  for (size_t length; (length = strcspn(line += strspn(line, " \t"), " \t")); line += length) {
    const char* word = arena_string(a, line, length);
    if (strstr(word, "{in}") || strstr(word, "{out}") || !strcmp(word, "-o") ||
        !word[strspn(word, "<>")])
      continue;
    if (!*label) {
      label = os_file_name(word);
    } else if (strlen(label) + 1 + length <= MAX_LABEL) {
      label = arena_format(a, "%s %s", label, word);
    }
  }
  return label;
}

static const char* short_label(arena* a, const ab_variant* variant) {
  if (variant->kind == VARIANT_COMMAND) return command_label(a, variant->source);
  const node* root = variant->kind == VARIANT_PIPELINE ? plan_of(variant->pipeline)->root : NULL;
  if (root && node_get(root, "name")) return plan_of(variant->pipeline)->name;
  const char* label = variant->name;
  return strlen(label) > MAX_LABEL ? os_file_name(label) : label;
}

static bool is_unique(const char* const* labels, uint32_t count, uint32_t v) {
  for (uint32_t other = 0; other < count; other++) {
    if (other != v && !strcmp(labels[other], labels[v])) return false;
  }
  return *labels[v];
}

// Variants that would share a label get their names as they were typed, or else their letters too.
void ab_label_variants(experiment* x, arena* a) {
  const char *brief[AB_MAX_VARIANTS], *fuller[AB_MAX_VARIANTS];
  uint32_t count = x->variants.count;
  for (uint32_t v = 0; v < count; v++) brief[v] = short_label(a, &x->variants.items[v]);
  for (uint32_t v = 0; v < count; v++) {
    const char* name = x->variants.items[v].name;
    fuller[v] = is_unique(brief, count, v) || strlen(name) > MAX_LABEL ? brief[v] : name;
  }
  for (uint32_t v = 0; v < count; v++) {
    x->variants.items[v].label = is_unique(fuller, count, v)
                                     ? fuller[v]
                                     : arena_format(a, "%s (%c)", fuller[v], ab_letter(v));
  }
}

void ab_add_labels(text* out, const experiment* x, uint32_t variants) {
  for (; variants; variants &= variants - 1) {
    text_add(out, x->variants.items[__builtin_ctz(variants)].label);
    if (variants & (variants - 1)) text_add(out, ", ");
  }
}

// Folders

// A module that the corpus has as assembly may have been shipped as a binary.
static const char* file_in(arena* a, const char* folder, const char* name) {
  const char* path = file_join(a, folder, name);
  if (os_exists(path) || !file_has_suffix(path, ".spvasm")) return path;
  const char* assembled = arena_string(a, path, strlen(path) - strlen("asm"));
  return os_exists(assembled) ? assembled : path;
}

static bool names_are_unique(const corpus* c, heap* h, diag_sink* sink) {
  hash_map seen = {.heap = h};
  uint32_t i = 0, *earlier = NULL;
  for (; i < c->paths.count; i++) {
    earlier = hash_map_slot(&seen, digest_string(0, c->inner_names.items[i]));
    if (*earlier) break;
    *earlier = i + 1;
  }
  if (i < c->paths.count) {
    diag_error(
        sink,
        "'%s' and '%s' would be the same file in a folder of finished modules. Give --corpus "
        "a folder above both.",
        c->paths.items[*earlier - 1], c->paths.items[i]);
  }
  hash_map_free(&seen);
  return i == c->paths.count;
}

static bool match_folder(ab_variant* variant, const corpus* c, arena* a, diag_sink* sink) {
  bool has_any = false;
  for (uint32_t i = 0; i < c->paths.count; i++) {
    vec_push(a->heap, &variant->files, file_in(a, variant->source, c->inner_names.items[i]));
    has_any = has_any || os_exists(vec_last(&variant->files));
  }
  if (has_any) return true;
  diag_place place = {.file = variant->source};
  if (file_is_folder(variant->source)) {
    diag_report(sink, DIAG_ERROR, place,
                "The folder has none of the modules. They need the paths that they have in the "
                "corpus, such as '%s'.",
                *variant->files.items);
  } else {
    diag_report(sink, DIAG_ERROR, place, "There is no such folder.");
  }
  return false;
}

bool ab_match_folders(experiment* x, arena* a, diag_sink* sink) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    ab_variant* variant = &x->variants.items[v];
    if (variant->kind != VARIANT_FOLDER) continue;
    if (!names_are_unique(&x->corpus, a->heap, sink) || !match_folder(variant, &x->corpus, a, sink))
      return false;
  }
  return true;
}
