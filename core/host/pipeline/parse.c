// Reads the steps and settings of a pipeline file, whose keys are in format.c. Includes and repeats
// recurse, to a depth of PLAN_MAX_NESTING.
#include <string.h>

#include "core/host/pipeline/loading.h"
#include "core/host/platform/file.h"

enum { MAX_INCLUDES = 1000 };

typedef struct open_file {
  const char* path;
  uint64_t device;
  uint64_t inode;  // 0 if it is no file
} open_file;

static void read_steps(loading* l, const node* steps, const step* parent);

// `path` as seen from the file being read.
static const char* resolve_path(loading* l, const char* path) {
  return path_beside(l->r.arena, l->files.count ? vec_last(&l->files).path : NULL, path);
}

static const char* shipped_folder(loading* l) {
  return arena_format(l->r.arena, "%s/share/spvpass/pipelines", l->config->installation);
}

const char* find_linked(const spvp_bundle* bundle, const char* name, suggestion* nearest) {
  for (; bundle; bundle = bundle->next) {
    for (const char* const* pair = bundle->pipelines; pair && pair[0] && pair[1]; pair += 2) {
      if (!strcmp(pair[0], name)) return pair[1];
      if (nearest) suggestion_offer(nearest, pair[0]);
    }
  }
  return NULL;
}

const char* find_shipped(loading* l, const char* name) {
  if (!l->config->installation) return NULL;
  const char* path = arena_format(l->r.arena, "%s/%s.yaml", shipped_folder(l), name);
  return logged_file_exists(l->log, path) ? path : NULL;
}

// A bare name is a shipped pipeline's if there is one.
static const char* find_pipeline(loading* l, const node* name) {
  const char* typed = expect_text(&l->r, name, "`include`");
  const char* path = resolve_path(l, typed);
  if (strpbrk(typed, OS_SEPARATORS ".") || !strcmp(typed, "-")) return path;
  const char* installed = find_shipped(l, typed);
  if (installed) return installed;
  suggestion nearest = {.typed = typed, .length = strlen(typed)};
  find_linked(l->config->linked, typed, &nearest);
  text shipped = {.heap = &l->p->heap};
  if (l->config->installation) {
    const char* folder = shipped_folder(l);
    path_vec names = file_list(l->r.arena, folder, "", ".yaml");
    text_format(&shipped, "\n  %s has:%s", folder, names.count ? "" : " none");
    for (uint32_t i = 0; i < names.count; i++) {
      suggestion_offer(&nearest, names.items[i]);
      text_format(&shipped, " %s", names.items[i]);
    }
  } else {
    text_add(&shipped, "\n  No installation was given, so only linked pipelines count as shipped.");
  }
  if (logged_file_exists(l->log, path)) return path;
  reader_fail(&l->r, name->place,
              "Unknown pipeline '%s': it is neither a shipped one nor a file.%s%s", typed,
              suggestion_hint(&nearest, l->r.arena), text_string(&shipped));
}

static void enter_file(loading* l, const char* path, diag_place named_at) {
  os_status status;
  open_file file = {.path = path};
  // Text in memory is named as in "<size>".
  if (*path != '<' && !os_read_status(path, &status))
    file = (open_file){path, status.device, status.inode};
  for (uint32_t i = 0; file.inode && i < l->files.count; i++) {
    if (l->files.items[i].inode != file.inode || l->files.items[i].device != file.device) continue;
    text cycle = {.heap = &l->p->heap};
    for (; i < l->files.count; i++) text_format(&cycle, "%s -> ", l->files.items[i].path);
    reader_fail(&l->r, named_at, "Include cycle: %s%s. Remove one of these includes.",
                text_string(&cycle), path);
  }
  if (++l->include_count > MAX_INCLUDES) {
    reader_fail(&l->r, named_at, "The pipeline has more than %d includes.", MAX_INCLUDES);
  }
  vec_push(&l->p->heap, &l->files, file);
}

static void read_plugins(loading* l, const node* plugins, bool is_used) {
  plugins = expect_list(&l->r, plugins, "`plugins`");
  for (uint32_t i = 0; i < plugins->count; i++) {
    const node* n = plugins->items[i];
    if (n->kind == NODE_MAP) format_expect_keys(&l->r, n, MAP_PLUGIN);
    const node* name = n->kind == NODE_MAP ? node_get(n, "name") : n;
    if (!name)
      reader_fail(&l->r, n->place, "A plugin needs the key `name`, with a name or a path.");
    expect_text(&l->r, name, "a plugin");
    if (is_used) declare_plugin(l, name, node_get(n, "version"));
  }
}

static step* new_step(loading* l, step_kind kind, const node* name, const step* parent) {
  step* s = create_step(l, (step){.kind = kind,
                                  .name = expect_text(&l->r, name, "a name"),
                                  .place = name->place,
                                  .listed_in = parent});
  if (parent) {
    s->when = parent->when;
    s->left_out = parent->left_out;
    s->has_own_verify = parent->has_own_verify;
    s->own_verify = parent->own_verify;
  }
  return s;
}

static step* append_step(loading* l, step* s) {
  if (l->p->steps.count == PLAN_MAX_STEPS) {
    reader_fail(&l->r, s->place, "The pipeline has more than %d steps.", PLAN_MAX_STEPS);
  }
  s->position = l->p->steps.count;
  vec_push(&l->p->heap, &l->p->steps, s);
  return s;
}

static void read_checks(loading* l, const node* checks, const step* parent) {
  checks = expect_list(&l->r, checks, "`checks`");
  for (uint32_t i = 0; i < checks->count; i++) {
    const node* n = checks->items[i];
    if (n->kind == NODE_MAP) format_expect_keys(&l->r, n, MAP_CHECK);
    const node* name = n->kind == NODE_MAP ? node_get(n, "check") : n;
    if (!name) reader_fail(&l->r, n->place, "A check needs the key `check`, with its name.");
    if (l->checks.count == PLAN_MAX_STEPS) {
      reader_fail(&l->r, n->place, "The pipeline has more than %d checks.", PLAN_MAX_STEPS);
    }
    step* s = new_step(l, STEP_PASS, name, parent);
    resolve_step_name(l, s, EXPORT_CHECK, name);
    s->draft->options = expect_map(&l->r, node_get(n, "options"), "`options`");
    vec_push(&l->p->heap, &l->checks, s);
  }
}

// An include that is left out is checked, but brings no settings or plugins.
static void read_file(loading* l, const node* root, const step* include) {
  if (root->kind != NODE_MAP) {
    reader_fail(&l->r, root->place, "%s A pipeline is a YAML map, such as `passes: [a, b]`.",
                root->kind == NODE_NULL ? "The file is empty." : "This is not a pipeline.");
  }
  expect_version(&l->r, root);
  format_expect_keys(&l->r, root, MAP_FILE);
  const node *name = node_get(root, "name"), *description = node_get(root, "description");
  if (name) expect_text(&l->r, name, "`name`");
  if (description) expect_text(&l->r, description, "`description`");
  if (!include) l->p->root = root;
  if (!include) l->p->name = name ? name->text : vec_last(&l->files).path;
  bool is_used = !include || !include->left_out;
  pipeline_settings unused = {0};
  for (uint32_t i = 0; i < root->count; i++) {
    settings_state(&l->r, is_used ? &l->p->settings : &unused, node_key(root, i)->text,
                   node_value(root, i), l->files.count);
  }
  read_plugins(l, node_get(root, "plugins"), is_used);
  read_checks(l, node_get(root, "checks"), include);
  read_steps(l, node_get(root, "passes"), include);
  l->files.count--;
}

// A file is read once, as it may be a pipe.
static const node* read_document(loading* l, const char* path, diag_place named_at) {
  for (uint32_t i = 0; i < l->documents.count; i++) {
    if (!strcmp(l->documents.items[i].path, path)) return l->documents.items[i].root;
  }
  const node* root = document_read(&l->r, l->log, path, named_at);
  vec_push(&l->p->heap, &l->documents, (named_document){path, root});
  return root;
}

static void keep_and_read_file(loading* l, const node* root, const step* include) {
  vec_push(&l->p->heap, &l->p->documents, (named_document){vec_last(&l->files).path, root});
  read_file(l, root, include);
}

// Includes are read even where they are left out, so the base has met the same ones in this order.
static void read_file_of_base(loading* l, const step* include) {
  named_document known = l->base->documents.items[l->p->documents.count];
  vec_push(&l->p->heap, &l->files, (open_file){.path = known.path});
  keep_and_read_file(l, known.root, include);
}

static void read_named_file(loading* l, const node* name, const step* include) {
  if (l->base) {
    read_file_of_base(l, include);
    return;
  }
  const char* yaml = find_linked(l->config->linked, expect_text(&l->r, name, "`include`"), NULL);
  const char* path = yaml ? arena_format(l->r.arena, "<%s>", name->text) : find_pipeline(l, name);
  // A shipped pipeline's path is the only kind that differs from the name which was given.
  if (!include && !strcmp(path, name->text)) l->p->own_file = path;
  enter_file(l, path, name->place);
  if (!yaml && strcmp(path, "-")) vec_push(&l->p->heap, &l->p->files_read, path);
  keep_and_read_file(
      l,
      yaml ? document_parse(&l->r, yaml, strlen(yaml), path) : read_document(l, path, name->place),
      include);
}

static void open_group(loading* l, step* group) {
  if (++l->nesting > PLAN_MAX_NESTING) {
    reader_fail(&l->r, group->place, "Includes and repeats are nested more than %d deep.",
                PLAN_MAX_NESTING);
  }
}

static void close_group(loading* l, step* group) {
  l->nesting--;
  // A group that floats moves as one, so anchors inside it are settled first.
  const step_draft* d = group->draft;
  if (d->after || d->before || d->after_each) place_floating_steps(l, group->position + 1);
  step end = {.kind = STEP_END, .name = group->name, .place = group->place, .partner = group};
  group->partner = append_step(l, create_step(l, end));
}

static bool is_within(const step* s, const step* group) {
  while (s && s != group) s = s->listed_in;
  return s != NULL;
}

// Finds the steps and checks of an include that have a name, and leaves them out if given a reason.
static void visit_named(loading* l, const step* include, const node* name, const char* left_out) {
  const char* typed = expect_text(&l->r, name, "a pass");
  suggestion nearest = {.typed = typed, .length = strlen(typed)};
  const step_vec* lists[] = {&l->p->steps, &l->checks};
  bool found = false;
  for (size_t list = 0; list < COUNT_OF(lists); list++) {
    for (uint32_t i = list ? 0 : include->position + 1; i < lists[list]->count; i++) {
      step* s = lists[list]->items[i];
      if (!is_within(s, include)) continue;
      if (!found && s->kind != STEP_REPEAT) suggestion_offer(&nearest, s->name);
      for (const step* named = s; named != include; named = named->listed_in) {
        bool can_match = named->kind == STEP_PASS || (left_out && named->kind == STEP_INCLUDE);
        if (!can_match || strcmp(named->name, typed)) continue;
        found = true;
        if (!left_out) continue;
        s->left_out = left_out;
        s->is_removed = true;
      }
    }
  }
  if (found) return;
  reader_fail(&l->r, name->place, "The included pipeline '%s' has no pass '%s'.%s", include->name,
              typed, suggestion_hint(&nearest, l->r.arena));
}

static void read_include(loading* l, step* s, const node* name, const node* without) {
  open_group(l, s);
  read_named_file(l, name, s);
  without = resolve_references(l, expect_list(&l->r, without, "`without`"), s->position + 1);
  if (s->draft->options)
    s->draft->options = resolve_references(l, s->draft->options, s->position + 1);
  for (uint32_t i = 0; i < without->count; i++) {
    diag_place at = without->items[i]->place;
    visit_named(l, s, without->items[i],
                arena_format(l->r.arena, "`without` at %s:%u", at.file, at.line));
  }
  for (uint32_t i = 0; s->draft->options && i < s->draft->options->count; i++) {
    visit_named(l, s, node_key(s->draft->options, i), NULL);
    expect_map(&l->r, node_value(s->draft->options, i), "a pass's options");
  }
  close_group(l, s);
}

static void expect_inside(loading* l, const step* repeat, const node* name) {
  const char* typed = expect_text(&l->r, name, "a pass");
  step* const* first = l->p->steps.items + repeat->position + 1;
  step* const* end = l->p->steps.items + l->p->steps.count;
  for (step* const* s = first; s != end; s++) {
    if ((*s)->kind == STEP_PASS && !strcmp((*s)->name, typed)) return;
  }
  suggestion nearest = {.typed = typed, .length = strlen(typed)};
  for (step* const* s = first; s != end; s++) {
    if ((*s)->kind == STEP_PASS) suggestion_offer(&nearest, (*s)->name);
  }
  reader_fail(&l->r, name->place, "`while` names '%s', which is not among the repeat's passes.%s",
              typed, suggestion_hint(&nearest, l->r.arena));
}

static void read_drivers(loading* l, step* repeat, const node* names) {
  names = resolve_references(l, expect_list(&l->r, names, "`while`"), repeat->position + 1);
  repeat->drivers = names;
  if (!names->count) reader_fail(&l->r, names->place, "`while` needs the name of a pass.");
  for (uint32_t i = 0; i < names->count; i++) expect_inside(l, repeat, names->items[i]);
}

static void read_repeat(loading* l, step* s, const node* n) {
  const node* limits = expect_map(&l->r, node_get(n, "repeat"), "`repeat` (such as {max: 4})");
  format_expect_keys(&l->r, limits, MAP_REPEAT);
  const node* passes = node_get(n, "passes");
  s->max_rounds = format_expect_number(&l->r, limits, MAP_REPEAT, "max", PLAN_DEFAULT_ROUNDS);
  if (!passes) reader_fail(&l->r, n->place, "A repeat needs `passes`, beside the key `repeat`.");
  uint64_t runs = 1;
  for (const step* outer = s; outer; outer = outer->listed_in) {
    if (outer->kind == STEP_REPEAT) runs *= outer->max_rounds;
  }
  if (runs > PLAN_MAX_RUNS) {
    reader_fail(&l->r, n->place,
                "Nested repeats could run a pass more than %d times. Lower a `max`.",
                PLAN_MAX_RUNS);
  }
  open_group(l, s);
  read_steps(l, passes, s);
  if (node_get(limits, "while")) read_drivers(l, s, node_get(limits, "while"));
  close_group(l, s);
}

static const node* read_anchors(loading* l, const node* n, const char* key) {
  const node* anchors = node_get(n, key);
  if (!anchors) return NULL;
  anchors = expect_list(&l->r, anchors, "an anchor");
  if (!anchors->count) reader_fail(&l->r, anchors->place, "`%s` needs the name of a pass.", key);
  return anchors;
}

static const environment* target_so_far(const loading* l) {
  const stated_vec* keys = &l->p->settings.stated_keys;
  for (uint32_t i = 0; i < keys->count; i++) {
    if (!strcmp(keys->items[i].key, "target-env"))
      return environment_named(keys->items[i].value->text);
  }
  return NULL;
}

static void read_when(loading* l, step* s, const node* when) {
  if (!when) return;
  condition_scope scope = {l->config, l->p->plugins.grammar,
                           l->final_target ? l->final_target : target_so_far(l), &l->p->tested};
  const char* failed = condition_read(&l->r, when, &scope, &s->when);
  if (failed && !s->left_out)
    s->left_out = arena_format(l->r.arena, "it runs only when %s", failed);
}

static void read_verify(loading* l, step* s, const node* word) {
  if (!word) return;
  s->has_own_verify = true;
  s->own_verify =
      expect_word(&l->r, word, "`verify` value", format_key_of_choice(CHOICE_VERIFY)->words);
}

static void read_step(loading* l, const node* n, const step* parent) {
  if (n->kind != NODE_MAP) {
    expect_text(&l->r, n, "a step");
    resolve_step_name(l, append_step(l, new_step(l, STEP_PASS, n, parent)), EXPORT_PASS, n);
    return;
  }
  const node *pass = node_get(n, "pass"), *include = node_get(n, "include");
  bool is_repeat = node_get(n, "repeat") != NULL;
  const node* fuzz = node_get(n, "fuzz");
  if (!!pass + !!include + is_repeat + !!fuzz != 1) {
    format_expect_keys(&l->r, n, MAP_ANY_STEP);
    reader_fail(&l->r, n->place,
                "A step needs exactly one of `pass`, `include`, `repeat` and `fuzz`.");
  }
  format_expect_keys(&l->r, n,
                     pass      ? MAP_PASS_STEP
                     : include ? MAP_INCLUDE_STEP
                     : fuzz    ? MAP_FUZZ_STEP
                               : MAP_REPEAT_STEP);
  const node word = {.kind = NODE_SCALAR, .place = n->place, .text = fuzz ? "fuzz" : "repeat"};
  step_kind kind = include ? STEP_INCLUDE : is_repeat ? STEP_REPEAT : STEP_PASS;
  step* s = append_step(l, new_step(l, kind, pass ? pass : include ? include : &word, parent));
  if (pass) resolve_step_name(l, s, EXPORT_PASS, pass);
  s->draft->options =
      expect_map(&l->r, fuzz ? fuzz : node_get(n, "options"), fuzz ? "`fuzz`" : "`options`");
  if (fuzz) s->draft->kinds = expect_list(&l->r, node_get(n, "kinds"), "`kinds`");
  s->source = n;
  s->is_pinned = node_get(n, "pin") && expect_bool(&l->r, node_get(n, "pin"), "`pin`");
  s->draft->after = read_anchors(l, n, "after");
  s->draft->before = read_anchors(l, n, "before");
  s->draft->after_each = read_anchors(l, n, "after-each");
  if (s->draft->after_each && (s->draft->after || s->draft->before))
    reader_fail(&l->r, n->place, "A step with `after-each` cannot also have `after` or `before`.");
  read_when(l, s, node_get(n, "when"));
  read_verify(l, s, node_get(n, "verify"));
  if (include) read_include(l, s, include, node_get(n, "without"));
  if (is_repeat) read_repeat(l, s, n);
}

static void read_steps(loading* l, const node* steps, const step* parent) {
  steps = expect_list(&l->r, steps, "`passes`");
  for (uint32_t i = 0; i < steps->count; i++) read_step(l, steps->items[i], parent);
}

void parse_named(loading* l, const char* name) {
  read_named_file(l, node_scalar(&l->r, name), NULL);
}

void parse_text(loading* l, const char* yaml, size_t size, const char* path) {
  path = arena_string(l->r.arena, path, strlen(path));
  l->p->own_file = path;
  enter_file(l, path, (diag_place){0});
  keep_and_read_file(l, document_parse(&l->r, yaml, size, path), NULL);
}

void parse_base(loading* l) {
  if (!l->base->root) {
    parse_entries(l, l->base->entries.items, l->base->entries.count);
    return;
  }
  l->p->own_file = l->base->own_file;
  read_file_of_base(l, NULL);
}

void parse_last_include(loading* l, const char* name) {
  const node* named = node_scalar(&l->r, name);
  step* s = append_step(l, new_step(l, STEP_INCLUDE, named, NULL));
  s->is_pinned = true;
  read_include(l, s, named, NULL);
}

void parse_entries(loading* l, const pipeline_entry* entries, uint32_t count) {
  l->p->name = "(unnamed)";
  for (uint32_t i = 0; i < count; i++) {
    const node* name = node_scalar(&l->r, entries[i].name);
    step* s =
        append_step(l, new_step(l, entries[i].is_include ? STEP_INCLUDE : STEP_PASS, name, NULL));
    if (entries[i].argument) s->draft->argument = node_scalar(&l->r, entries[i].argument)->text;
    vec_push(&l->p->heap, &l->p->entries,
             (pipeline_entry){name->text, entries[i].is_include, s->draft->argument});
    if (entries[i].is_include) {
      read_include(l, s, name, NULL);
    } else {
      resolve_step_name(l, s, EXPORT_PASS, name);
    }
  }
}
