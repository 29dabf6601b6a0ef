// Loads what a fuzz step or a record needs: options, kinds and donors.
#include <string.h>

#include "core/host/codec/input.h"
#include "core/host/pipeline/loading.h"
#include "core/host/pipeline/record_file.h"
#include "core/host/support/digest.h"

enum { COUNT, SEED, MAX_GROWTH, DONORS, ONLY, OPTION_COUNT };
enum { DEFAULT_WEIGHT = 10, MAX_KINDS = 10000 };

static const spvp_option options[OPTION_COUNT] = {
    [COUNT] = {"count", "", SPVP_OPTION_INT, "200", 0, 1000000},
    [SEED] = {"seed", "", SPVP_OPTION_INT, "1", 0, INT64_MAX},
    [MAX_GROWTH] = {"max-growth", "", SPVP_OPTION_INT, "20000", 1, UINT32_MAX},
    [DONORS] = {"donors", "", SPVP_OPTION_STRING, "", 0, 0},
    [ONLY] = {"only", "", SPVP_OPTION_STRING, "", 0, 0},
};

// To the rest of a pipeline these steps look like passes.
static const plugin host = {.name = "spvpass"};
#define HOST_STEP(step_name, step_flags)                                          \
  .kind = EXPORT_PASS, .name = step_name, .own_name = step_name, .plugin = &host, \
  .pass = {.flags = (step_flags), .needs = "", .provides = "", .invalidates = ""}
static const plugin_export fuzz_step = {HOST_STEP("fuzz", SPVP_PASS_OPTIMIZES), .options = options,
                                        .option_count = OPTION_COUNT};
static const plugin_export replay_step = {HOST_STEP("replay", 0)};

const spvp_option* format_fuzz_options(uint32_t* count) {
  *count = OPTION_COUNT;
  return options;
}

static step* new_kind(loading* l, const node* name) {
  step* s =
      create_step(l, (step){.name = expect_text(&l->r, name, "a kind"), .place = name->place});
  const plugin_export* e = find_declared(l, EXPORT_TRANSFORMATION, name);
  if (!e) e = plugin_set_require(&l->p->plugins, EXPORT_TRANSFORMATION, s->name, s->place);
  if (!e) reader_stop(&l->r);
  s->draft->target = e;
  s->name = e->name;
  return s;
}

static void add_kind(loading* l, fuzz_plan* plan, const step* s, uint32_t weight) {
  if (plan->kinds.count == MAX_KINDS) {
    reader_fail(&l->r, s->place, "The step has more than %d kinds.", MAX_KINDS);
  }
  const binding* b = bind_anew(l, s, s->draft->target);
  vec_push(&l->p->heap, &plan->kinds, (fuzz_kind){b->target, b->values, weight, b->index});
}

static void read_kind(loading* l, fuzz_plan* plan, const node* n) {
  const reader* r = &l->r;
  if (n->kind == NODE_MAP) format_expect_keys(r, n, MAP_KIND);
  const node* name = n->kind == NODE_MAP ? node_get(n, "kind") : n;
  if (!name) reader_fail(r, n->place, "A kind needs the key `kind`, with its name.");
  step* s = new_kind(l, name);
  s->draft->options = expect_map(r, node_get(n, "options"), "`options`");
  add_kind(l, plan, s, format_expect_number(r, n, MAP_KIND, "weight", DEFAULT_WEIGHT));
}

static void add_declared_kinds(loading* l, fuzz_plan* plan, diag_place place) {
  for (uint32_t i = 0; i < l->p->plugins.exports.count; i++) {
    const plugin_export* e = l->p->plugins.exports.items[i];
    if (e->kind != EXPORT_TRANSFORMATION) continue;
    step* s = create_step(l, (step){.name = e->name, .place = place});
    s->draft->target = e;
    add_kind(l, plan, s, DEFAULT_WEIGHT);
  }
}

// A kind that the step lists keeps its weight and options, and any other is looked up.
static void keep_only(loading* l, fuzz_plan* plan, const node* only) {
  fuzz_plan listed = *plan;
  *plan = (fuzz_plan){0};
  const char* at = only->text;
  for (size_t length; (length = strcspn(at += strspn(at, ", "), ", ")); at += length) {
    const char* name = arena_string(l->r.arena, at, length);
    const step* s = new_kind(l, &(node){.kind = NODE_SCALAR, .text = name, .place = only->place});
    uint32_t before = plan->kinds.count;
    for (uint32_t i = 0; i < listed.kinds.count; i++) {
      fuzz_kind kind = listed.kinds.items[i];
      if (kind.weight && kind.target == s->draft->target) vec_push(&l->p->heap, &plan->kinds, kind);
    }
    if (plan->kinds.count > before) continue;
    add_kind(l, plan, s, DEFAULT_WEIGHT);
  }
}

// A donor is only read, and what it gives is validated where it arrives, so layout is not checked.
static void add_donor(loading* l, fuzz_plan* plan, const char* path) {
  heap* h = &l->p->heap;
  diag_sink silent = {0};
  file_contents file;
  if (!logged_file_read(l->log, h, path, &file, l->r.sink)) reader_stop(&l->r);
  vec_push(h, &l->p->files_read, path);
  validate_options rules = validate_defaults();
  rules.skip_block_layout = true;
  input in;
  bool is_module = input_load(&in, h, file.bytes, file.size, NULL, &silent);
  const ir_module* ir = is_module ? validate_and_lift(&in.binary, &rules, &silent) : NULL;
  if (ir) {
    vec_push(h, &plan->donors, &ir->view);
    l->p->donor_digest = digest_bytes(l->p->donor_digest, file.bytes, file.size);
  } else {
    diag_report(l->r.sink, DIAG_WARNING, (diag_place){.file = path},
                "This is no valid module, so it is not used as a donor.");
  }
  input_free(&in, h);
  heap_free(h, file.bytes);
}

static void add_donors(loading* l, fuzz_plan* plan, const node* given) {
  arena* a = l->r.arena;
  const char* path = path_beside(a, given->place.file, given->text);
  vec_push(a->heap, &l->p->path_nodes, given);
  path_vec files = {0};
  if (!logged_file_is_folder(l->log, path)) {
    add_donor(l, plan, path);
  } else if (!logged_file_walk(l->log, a, path, &files, l->r.sink)) {
    reader_stop(&l->r);
  }
  for (uint32_t i = 0; i < files.count; i++) {
    if (file_has_suffix(files.items[i], ".spv") || file_has_suffix(files.items[i], ".spvasm"))
      add_donor(l, plan, arena_format(a, "%s/%s", path, files.items[i]));
  }
  if (!plan->donors.count) reader_fail(&l->r, given->place, "'%s' holds no donor.", path);
}

void bind_fuzz_step(loading* l, step* s) {
  if (s->left_out) return;
  binding* b = bind_anew(l, s, &fuzz_step);
  fuzz_plan* plan = ARENA_NEW(l->r.arena, fuzz_plan, 1);
  for (uint32_t i = 0; i < s->draft->kinds->count; i++)
    read_kind(l, plan, s->draft->kinds->items[i]);
  if (!s->draft->kinds->count) add_declared_kinds(l, plan, s->place);
  if (*b->values[ONLY].string) keep_only(l, plan, b->given[ONLY]);
  if (!plan->kinds.count) {
    reader_fail(&l->r, s->place,
                "The fuzz step has no kinds. List them under `kinds`, or their plugins under "
                "`plugins`.");
  }
  if (*b->values[DONORS].string) add_donors(l, plan, b->given[DONORS]);
  plan->count = (uint32_t)b->values[COUNT].integer;
  plan->seed = (uint64_t)b->values[SEED].integer;
  plan->max_growth = (uint32_t)b->values[MAX_GROWTH].integer;
  b->plan = plan;
  b->invalidates = ~(property_set)0;  // a transformation may undo whatever a pass provided
  s->binding = b;
  l->p->fuzzes = true;
}

void bind_record(loading* l) {
  pipeline* p = l->p;
  for (uint32_t i = 0; i < l->config->override_count; i++) {
    const pipeline_override* o = &l->config->overrides[i];
    if (o->kind != OVERRIDE_RECORD) continue;
    fuzz_record* record = ARENA_NEW(l->r.arena, fuzz_record, 1);
    record_read(&l->r, &p->plugins, o->value, arena_format(l->r.arena, "%s", o->name), record);
    step* s = create_step(l, (step){.name = replay_step.name});
    binding* b = bind_anew(l, s, &replay_step);
    b->record = p->record = record;
    s->binding = b;
    p->fuzzes = true;
    insert_step(p, s, 0);
  }
}
