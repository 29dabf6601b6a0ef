// A define that matches nothing just leaves steps out, so a slip in one would go unseen.
#include "core/host/pipeline/defines.h"

#include <string.h>

#include "core/host/grammar/environment.h"
#include "core/host/pipeline/loaded.h"
#include "core/host/platform/strings.h"
#include "core/host/support/encoding.h"
#include "core/host/support/suggest.h"

#define DIGITS "0123456789"

const char* define_value(const pipeline_config* config, const char* key) {
  for (uint32_t i = config->override_count; i--;) {
    const pipeline_override* o = &config->overrides[i];
    if (o->kind == OVERRIDE_DEFINE && !strcmp(o->name, key)) return o->value;
  }
  return NULL;
}

// "true" or "false" for a boolean as YAML, CMake or a shell script spells it, or else the value.
static const char* canonical(const char* value) {
  static const char* const spellings[][2] = {
      {"false", "true"}, {"no", "yes"}, {"n", "y"}, {"off", "on"}, {"0", "1"}};
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    for (size_t truth = 0; truth < 2; truth++) {
      if (os_equal_ignoring_case(value, spellings[i][truth])) return spellings[0][truth];
    }
  }
  return value;
}

bool define_values_match(const char* a, const char* b) {
  return os_equal_ignoring_case(canonical(a), canonical(b));
}

// Such names, as `ps4` and `ps5`, are different on purpose.
static bool differ_in_a_number(const char* a, const char* b) {
  size_t at = 0;
  while (a[at] && a[at] == b[at]) at++;
  return strspn(a + at, DIGITS) && strspn(b + at, DIGITS);
}

// This is stricter than a suggestion, because it can stop a build.
static bool is_near_miss(const char* typed, const char* tested) {
  suggestion s = {.typed = typed, .length = strlen(typed)};
  suggestion_offer(&s, tested);
  size_t length = strlen(tested) > s.length ? strlen(tested) : s.length;
  size_t allowed = length < 3 ? 0 : length < 8 ? 1 : 2;
  return s.best && s.distance <= allowed && !differ_in_a_number(typed, tested);
}

// How the tests relate to one define.
typedef struct define_use {
  bool is_tested, is_matched;
  const target_test* target;
  const define_test *near_key, *near_value;
  suggestion nearest_key;
} define_use;

static void add_uses(define_use* use, const pipeline_override* define, const load_tests* tests) {
  if (tests->targets.count) use->target = tests->targets.items;
  for (uint32_t i = 0; i < tests->defines.count; i++) {
    const define_test* test = &tests->defines.items[i];
    if (strcmp(test->key, define->name) != 0) {
      suggestion_offer(&use->nearest_key, test->key);
      if (!use->near_key && is_near_miss(define->name, test->key)) use->near_key = test;
      continue;
    }
    use->is_tested = true;
    if (!test->value) continue;
    use->is_matched |= define_values_match(define->value, test->value);
    if (is_near_miss(define->value, test->value)) use->near_value = test;
  }
}

static bool report_untested(const pipeline_override* define, const define_use* use,
                            diag_sink* sink) {
  const char* key = define->name;
  if (use->target && !strcmp(key, "target-env") &&
      !(use->target->against &&
        os_equal_ignoring_case(use->target->against->name, define->value))) {
    diag_report(sink, DIAG_ERROR, use->target->place,
                "This tests the target environment, not a define. Give --target-env %s.",
                define->value);
    return false;
  }
  if (use->near_key) {
    diag_report(sink, DIAG_ERROR, use->near_key->place,
                "Nothing tests the define '%s'. Did you mean '%s', which is tested here?%s", key,
                use->near_key->key, lookalike_advice(key, strlen(key)));
    return false;
  }
  const char* nearest = use->nearest_key.best;
  diag_report(sink, DIAG_WARNING, (diag_place){0},
              "No `when` tests the define '%s', so it has no effect.%s%s%s", key,
              nearest ? " Did you mean '" : "", nearest ? nearest : "", nearest ? "'?" : "");
  return true;
}

bool pipelines_check_defines(const pipeline_config* config, const pipeline* const* pipelines,
                             uint32_t count, diag_sink* sink) {
  for (uint32_t i = 0; i < config->override_count; i++) {
    const pipeline_override* o = &config->overrides[i];
    if (o->kind != OVERRIDE_DEFINE || define_value(config, o->name) != o->value) continue;
    define_use use = {.nearest_key = {.typed = o->name, .length = strlen(o->name)}};
    for (uint32_t j = 0; j < count; j++) add_uses(&use, o, &pipelines[j]->tested);
    if (!use.is_tested && !report_untested(o, &use, sink)) return false;
    // A value that nothing tests is how steps are left out, and it may rightly be near a tested
    // one, as `ndebug` is to `debug`. So this is no error.
    if (use.is_matched || !use.near_value) continue;
    diag_report(sink, DIAG_WARNING, use.near_value->place,
                "The define %s=%s matches no `when`. Did you mean '%s', which is tested here?",
                o->name, o->value, use.near_value->value);
  }
  return true;
}
