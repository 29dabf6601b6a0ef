// The fuzz transformations of values and memory: how their instances are recorded.
#include "plugins/fuzz-data/common.h"

#define INSTANCE(name, fields) static const spvp_field name##_fields[] = {fields};
#define PART_OF(whole, name, fields) static const spvp_field name##_fields[] = {fields};
#define NAMED_FIELD(key, instance, member, kind, is_optional) \
  SPVP_FIELD(key, instance, member, .type = SPVP_FIELD_##kind, .optional = (is_optional)),
#include "plugins/fuzz-data/instances.inc"

static const spvp_option uniform_options[] = {{
    .name = "uniforms",
    .summary = "What uniform buffers hold at run time: set:binding:index.index=value, with spaces "
               "between statements.",
    .type = SPVP_OPTION_STRING,
    .default_value = "",
}};

// The host passes an instance without its type, so each kind gets three functions that restore it.
// clang-format off
#define OF(t) ((const target*)(t))->instruction
#define VARIANT(kind, model, instance, ...)                                                       \
  static bool kind##_propose(spvp_module* m, void* t) { return propose_##model(m, t); }           \
  static const char* kind##_check(spvp_module* m, const void* t) { return check_##model(m, t); }  \
  static void kind##_apply(spvp_module* m, const void* t) { apply_##kind(m, t); }
#define REWRITE(k, ...)                                                                           \
  static bool k##_propose(spvp_module* m, void* t) { return pick_inst(m, t, check_##k); }         \
  static const char* k##_check(spvp_module* m, const void* t) { return check_##k(m, OF(t)); }     \
  static void k##_apply(spvp_module* m, const void* t) { apply_##k(m, OF(t)); }
// clang-format on
#include "plugins/fuzz-data/kinds.inc"

#define VARIANT(kind, model, instance, ...) \
  {__VA_ARGS__,                             \
   .size = sizeof(instance),                \
   .fields = SPVP_ARRAY(instance##_fields), \
   .propose = kind##_propose,               \
   .check = kind##_check,                   \
   .apply = kind##_apply},
#define REWRITE(kind, ...) KIND(kind, target, __VA_ARGS__)
static const spvp_transformation kinds[] = {
#include "plugins/fuzz-data/kinds.inc"
};

SPVP_PLUGIN(.name = "fuzz-data", .version = "1.0", .transformations = SPVP_ARRAY(kinds));
