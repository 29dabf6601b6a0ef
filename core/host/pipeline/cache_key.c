// Digests a pipeline as it has resolved, so that names, comments, folders and the division into
// files do not count. Whatever a pipeline can say that changes an output has to be covered here.
// Where order means nothing, digests are added up.
#include "core/host/pipeline/cache_key.h"

#include "core/host/pipeline/loaded.h"
#include "core/host/platform/library.h"
#include "core/host/plugin/option_value.h"
#include "core/host/support/digest.h"
#include "core/host/support/version.h"

static uint64_t digest_optional(uint64_t digest, const char* string) {
  return string ? digest_string(digest, string) : digest_mix(digest, 0);
}

// A pass can see the order of a map's entries. This recurses to a depth of DOCUMENT_MAX_DEPTH.
// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t digest_node(uint64_t digest, const node* n) {
  if (!n) return digest_mix(digest, 0);
  digest = digest_mix(digest_mix(digest, n->kind + 1), n->count);
  if (n->kind == NODE_SCALAR) return digest_string(digest, n->text);
  for (uint32_t i = 0; i < n->count * (n->kind == NODE_MAP ? 2 : 1); i++)
    digest = digest_node(digest, n->items[i]);
  return digest;
}

static uint64_t digest_settings(uint64_t digest, const pipeline_settings* s) {
  for (choice i = 0; i < CHOICE_COUNT; i++) {
    if (i != CHOICE_AUTO_ORDER) digest = digest_mix(digest, s->choices[i]);
  }
  digest = digest_optional(digest, s->validate.env ? s->validate.env->name : NULL);
  digest = digest_node(digest_mix(digest, s->preserve), s->target);
  uint64_t sum = 0;
  for (uint32_t i = 0; i < s->allowed_extensions.count; i++)
    sum += digest_string(digest, s->allowed_extensions.items[i]);
  for (uint32_t i = 0; i < s->stated_flags.count; i++) {
    const stated* flag = &s->stated_flags.items[i];
    sum += digest_node(digest_string(digest, flag->key), flag->value);
  }
  return digest_mix(digest, sum);
}

// This means something only within one process.
static uint64_t digest_of_reading(const pipeline* p) {
  uint64_t digest = digest_settings(0, &p->settings);
  for (uint32_t i = 0; i < p->plugins.members.count; i++) {
    const plugin* member = p->plugins.members.items[i];
    if (member->extension_count || member->checks_handles)
      digest = digest_mix(digest, (uintptr_t)member->descriptor);
  }
  return digest;
}

bool have_same_settings(const pipeline* a, const pipeline* b) {
  return digest_of_reading(a) == digest_of_reading(b);
}

static void add_bytes(void* digest, const void* bytes, size_t size) {
  *(uint64_t*)digest = digest_bytes(*(uint64_t*)digest, bytes, size);
}

static uint64_t digest_of_build(uintptr_t address) {
  uint64_t digest = 0;
  os_library_visit_build(address, add_bytes, &digest);
  return digest;
}

// A program may make a descriptor while it runs, so a pass's function is the better sign.
static uintptr_t code_address(const plugin* linked) {
  const plugin_export* first = linked->exports;
  if (!linked->export_count || first->kind != EXPORT_PASS) return (uintptr_t)linked->descriptor;
  return first->pass.run ? (uintptr_t)first->pass.run : (uintptr_t)first->pass.run_function;
}

static bool can_change_outputs(const pipeline* p, const plugin* member) {
  for (uint32_t i = 0; i < p->bindings.count; i++) {
    if (p->bindings.items[i]->target->plugin == member) return true;
  }
  for (uint32_t i = 0; i < member->export_count; i++) {
    if (member->exports[i].kind == EXPORT_ANALYSIS) return true;
  }
  return member->extension_count;
}

static uint64_t digest_of_code(const pipeline* p) {
  static const char version[] = SPVPASS_VERSION;
  uint64_t sum = digest_bytes(digest_of_build((uintptr_t)version), version, sizeof version);
  for (uint32_t i = 0; i < p->plugins.members.count; i++) {
    const plugin* member = p->plugins.members.items[i];
    if (!can_change_outputs(p, member)) continue;
    uint64_t code =
        member->file_digest ? member->file_digest : digest_of_build(code_address(member));
    sum += digest_string(digest_string(code, member->name), member->version);
  }
  return sum;
}

static uint64_t digest_export(uint64_t digest, const plugin_export* e, const spvp_value* values) {
  digest = digest_string(digest_string(digest, e->plugin->name), e->own_name);
  return option_values_digest(digest, values, e->option_count);
}

static uint64_t digest_binding(uint64_t digest, const binding* b) {
  digest = digest_export(digest, b->target, b->values);
  for (uint32_t i = 0; b->plan && i < b->plan->kinds.count; i++) {
    const fuzz_kind* kind = &b->plan->kinds.items[i];
    digest = digest_mix(digest_export(digest, kind->target, kind->values), kind->weight);
  }
  return b->finisher ? digest_export(digest, b->finisher->target, b->finisher->values) : digest;
}

static bool holds_a_pass(const pipeline* p, const step* repeat) {
  for (uint32_t at = repeat->position; at < repeat->partner->position; at++) {
    if (p->steps.items[at]->binding) return true;
  }
  return false;
}

static uint64_t digest_step(uint64_t digest, const pipeline* p, const step* s) {
  const step* opener = s->kind == STEP_END ? s->partner : s;
  if (opener->kind == STEP_REPEAT && holds_a_pass(p, opener))
    return digest_node(digest_mix(digest_mix(digest, s->kind), s->max_rounds), s->drivers);
  if (!s->binding) return digest;
  for (const condition* c = s->when; c; c = condition_next(c))
    digest = digest_string(digest, condition_text(c));
  digest = digest_mix(digest, step_verify_mode(s, &p->settings));
  return digest_binding(digest_mix(digest, s->kind), s->binding);
}

static uint64_t digest_run(uint64_t digest, const pipeline* p, const pipeline_job* job) {
  digest = digest_settings(digest_mix(digest, p->donor_digest), &p->settings);
  for (uint32_t i = 0; i < p->steps.count; i++) digest = digest_step(digest, p, p->steps.items[i]);
  uint64_t sum = p->is_for_stages;
  for (uint32_t i = 0; i < p->checks.count; i++) sum += digest_binding(digest, p->checks.items[i]);
  for (uint32_t i = 0; i < job->spec_value_count; i++)
    sum += digest_mix(digest_mix(digest, job->spec_values[i].id), job->spec_values[i].bits);
  return digest_optional(digest_optional(digest_mix(digest, sum), job->entry_point), job->stage);
}

spvp_digest pipeline_cache_key(const pipeline* p, const pipeline_job* job) {
  spvp_digest key;
  uint64_t code = digest_of_code(p);
  for (uint32_t half = 0; half < 2; half++) {
    uint64_t digest = digest_run(digest_mix(code, half), p, job);
    for (uint32_t i = 0; i < 8; i++) key.bytes[8 * half + i] = (uint8_t)(digest >> 8 * i);
  }
  return key;
}
