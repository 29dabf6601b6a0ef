// Checks a descriptor. Structs only grow, so a shorter one from an older SDK is padded with zeros.
#include "core/host/plugin/descriptor.h"

#include <spvpass/compiler.h>
#include <string.h>

#include "core/host/plugin/option_value.h"

enum { MAX_ITEMS = 1024, MAX_NAME = 100 };

#define END_OF(type, member) (offsetof(type, member) + sizeof(((type*)0)->member))
#define MALFORMED "has a malformed descriptor: "

// A struct of the SDK: its size in the first version of the ABI, and in this host.
typedef struct layout {
  const char* what;
  size_t least, size;
} layout;

static const layout plugin_layout = {"descriptor", END_OF(spvp_plugin, checks),
                                     sizeof(spvp_plugin)};
static const layout pass_layout = {"passes", END_OF(spvp_pass, invalidates), sizeof(spvp_pass)};
static const layout preference_layout = {"preferences", END_OF(spvp_preference, reason),
                                         sizeof(spvp_preference)};
static const layout check_layout = {"checks", END_OF(spvp_check, options), sizeof(spvp_check)};
static const layout transformation_layout = {
    "transformations", END_OF(spvp_transformation, options), sizeof(spvp_transformation)};
static const layout metric_layout = {"metrics", END_OF(spvp_metric, measure), sizeof(spvp_metric)};
static const layout reduction_layout = {"reductions", END_OF(spvp_reduction, finish_function),
                                        sizeof(spvp_reduction)};
static const layout analysis_layout = {"analyses", END_OF(spvp_offered_analysis, compute_function),
                                       sizeof(spvp_offered_analysis)};
static const layout field_layout = {"fields", END_OF(spvp_field, group), sizeof(spvp_field)};
static const layout extension_layout = {"extensions", END_OF(spvp_extension, set_instructions),
                                        sizeof(spvp_extension)};
static const layout capability_layout = {"capabilities", END_OF(spvp_capability, number),
                                         sizeof(spvp_capability)};
static const layout instruction_layout = {"instructions", END_OF(spvp_instruction, capability),
                                          sizeof(spvp_instruction)};
static const layout option_layout = {"options", END_OF(spvp_option, max), sizeof(spvp_option)};

static const char* check_size(arena* a, const layout* l, size_t size) {
  if (size > l->size) {
    return arena_format(
        a,
        "needs a newer spvpass: the size of its %s is %zu under ABI version %d, and "
        "this host's is %zu. Update spvpass, or rebuild the plugin against this one",
        l->what, size, SPVP_ABI_VERSION, l->size);
  }
  if (size >= l->least) return NULL;
  return arena_format(a,
                      MALFORMED "the size of its %s is %zu, and ABI version %d needs at least %zu",
                      l->what, size, SPVP_ABI_VERSION, l->least);
}

// Replaces an array by a copy with this host's item size.
static const char* widen(arena* a, const layout* l, spvp_array* array) {
  if (array->items && !array->count && !array->item_size)
    return arena_format(a, MALFORMED "its %s must be given as SPVP_ARRAY(...)", l->what);
  if (array->count && (!array->items || array->count > MAX_ITEMS)) {
    return arena_format(a, MALFORMED "its array of %u %s is null or too long", array->count,
                        l->what);
  }
  const char* problem = array->count ? check_size(a, l, array->item_size) : NULL;
  if (problem) return problem;
  char* items = arena_zeroed(a, array->count, l->size);
  for (size_t i = 0; i < array->count; i++) {
    memcpy(items + i * l->size, (const char*)array->items + i * array->item_size, array->item_size);
  }
  *array = (spvp_array){items, array->count, (uint32_t)l->size};
  return NULL;
}

// Names are typed on command lines and stored in the index, so they hold no separator.
static bool is_name(const char* name) {
  static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  if (!name || !*name || *name == '-') return false;
  size_t length = strspn(name, allowed);
  return !name[length] && length <= MAX_NAME;
}

#define NAME_RULE "a name of letters, digits, '-', '_' and '.'"

static const char* or_empty(const char* string) { return string ? string : ""; }

static const char* check_words(arena* a, const spvp_option* option) {
  const char* const* words = option->default_value ? option_words(a, option) : NULL;
  bool are_names = words != NULL;
  for (uint32_t i = 0; are_names && words[i]; i++) are_names = is_name(words[i]);
  return are_names ? NULL : "needs its words as its default, such as \"fast|exact\"";
}

static const char* check_option(arena* a, const spvp_option* options, uint32_t index) {
  const spvp_option* option = &options[index];
  for (uint32_t i = 0; i < index; i++) {
    if (!strcmp(options[i].name, option->name)) return "is declared twice";
  }
  if (strchr(option->name, '.')) return "has a dot in its name";
  if ((unsigned)option_item_type(option) > SPVP_OPTION_MODULE) return "has an unknown type";
  if (option_is_list(option) && option_is_map(option)) return "is both a list and a map";
  if (option->min > option->max) return "has an empty range";
  if (option_item_type(option) == SPVP_OPTION_ENUM) return check_words(a, option);
  if (option_is_list(option) || option_is_map(option) || option_names_files(option)) {
    bool is_empty = !option->default_value || !*option->default_value;
    return is_empty ? NULL : "has a default, but a list, a map or a path can only have \"\"";
  }
  spvp_value value;
  if (!option->default_value || option_parse(option, option->default_value, &value)) return NULL;
  return arena_format(a, "has the default '%s', which is not %s", option->default_value,
                      option_describe(a, option));
}

static const char* read_options(arena* a, plugin_export* e, spvp_array* array) {
  const char* problem = widen(a, &option_layout, array);
  if (problem) return problem;
  spvp_option* options = (spvp_option*)array->items;
  for (uint32_t i = 0; i < array->count; i++) {
    if (!is_name(options[i].name)) {
      return arena_format(a, MALFORMED "each option of '%s' needs " NAME_RULE, e->name);
    }
    options[i].summary = or_empty(options[i].summary);
    problem = check_option(a, options, i);
    if (problem) {
      return arena_format(a, MALFORMED "option '%s' of '%s' %s", options[i].name, e->name, problem);
    }
  }
  e->options = options;
  e->option_count = array->count;
  return NULL;
}

static size_t field_size(spvp_field_type type) {
  if (type == SPVP_FIELD_USE) return sizeof(spvp_operand_use);
  return type >= SPVP_FIELD_IDS ? sizeof(spvp_span) : sizeof(uint32_t);
}

static const char* check_field(const spvp_field* fields, uint32_t index, size_t size) {
  const spvp_field* field = &fields[index];
  for (uint32_t i = 0; i < index; i++) {
    if (!strcmp(fields[i].name, field->name)) return "is declared twice";
  }
  if (!strcmp(field->name, KIND_KEY) || !strcmp(field->name, SPARE_IDS_KEY)) {
    return "has a name that records reserve";
  }
  if ((unsigned)field->type > SPVP_FIELD_GROUPS) return "has an unknown type";
  return field->offset + field_size(field->type) > size ? "lies outside its struct" : NULL;
}

static const char* read_fields(arena* a, const char* owner, spvp_array* array, size_t size,
                               bool is_group) {
  const char* problem = widen(a, &field_layout, array);
  const spvp_field* fields = array->items;
  for (uint32_t i = 0; !problem && i < array->count; i++) {
    if (!is_name(fields[i].name)) {
      return arena_format(a, MALFORMED "each field of '%s' needs " NAME_RULE, owner);
    }
    bool nests = is_group && fields[i].type == SPVP_FIELD_GROUPS;
    problem = nests ? "is a group within a group" : check_field(fields, i, size);
    if (problem) {
      return arena_format(a, MALFORMED "field '%s' of '%s' %s", fields[i].name, owner, problem);
    }
  }
  return problem;
}

static const char* read_transformation(arena* a, plugin_export* e) {
  spvp_transformation* t = &e->transformation;
  if (!t->propose || !t->check || !t->apply) {
    return arena_format(a, MALFORMED "'%s' needs `propose`, `check` and `apply`", e->name);
  }
  if (!strcmp(e->name, DECLARATION_KIND)) return MALFORMED "records reserve " DECLARATION_KIND;
  const char* problem = read_fields(a, e->name, &t->fields, t->size, false);
  spvp_field* fields = (spvp_field*)t->fields.items;
  for (uint32_t i = 0; !problem && i < t->fields.count; i++) {
    if (fields[i].type != SPVP_FIELD_GROUPS) continue;
    problem = read_fields(a, e->name, &fields[i].group, fields[i].group_size, true);
  }
  return problem ? problem : read_options(a, e, &t->options);
}

static const char* read_preferences(arena* a, plugin_export* e) {
  const char* problem = widen(a, &preference_layout, &e->pass.preferences);
  spvp_preference* preferences = (spvp_preference*)e->pass.preferences.items;
  for (uint32_t i = 0; !problem && i < e->pass.preferences.count; i++) {
    spvp_preference* p = &preferences[i];
    p->others = or_empty(p->others);
    bool names_others = p->others[strspn(p->others, " ")];
    if ((unsigned)p->kind > SPVP_AFTER_OPTIMIZING) problem = "has an unknown kind";
    if (names_others == (p->kind == SPVP_AFTER_OPTIMIZING))
      problem = names_others ? "names passes, which its kind does not take" : "names no pass";
    if (!*or_empty(p->reason)) problem = "gives no reason";
    if (problem) return arena_format(a, MALFORMED "a preference of '%s' %s", e->name, problem);
  }
  return problem;
}

// A flag may be a demand, which it would be wrong to ignore.
// These names become parts of file names, so they may hold no slash.
static const char* read_outputs(arena* a, plugin_export* e) {
  const char* rest = or_empty(e->pass.outputs);
  const char** names = ARENA_NEW(a, const char*, strlen(rest) / 2 + 1);
  e->outputs = names;
  while (*(rest += strspn(rest, " "))) {
    size_t length = strcspn(rest, " ");
    const char* name = names[e->output_count++] = arena_string(a, rest, length);
    if (!is_name(name))
      return arena_format(a, MALFORMED "each output of '%s' needs " NAME_RULE, e->name);
    rest += length;
  }
  return NULL;
}

static uint32_t unknown_flags(const plugin_export* e) {
  if (e->kind == EXPORT_METRIC) return e->metric.flags & ~(uint32_t)SPVP_METRIC_HIGHER_IS_BETTER;
  if (e->kind != EXPORT_PASS) return 0;
  return e->pass.flags &
         ~(uint32_t)(SPVP_PASS_OPTIMIZES | SPVP_PASS_ALWAYS_RUNS | SPVP_PASS_IGNORES_LACKS |
                     SPVP_PASS_REORDERABLE | SPVP_PASS_CHANGES_RESULTS | SPVP_PASS_FIXES_CONSTANTS |
                     SPVP_PASS_STARTS_VARIANT | SPVP_PASS_READS_STAGES | SPVP_PASS_LINKS_STAGES);
}

// Completes the export after the last, whose kind and member of the union are set.
static const char* add_export(arena* a, plugin* p, const char* name, const char* summary) {
  plugin_export* e = &p->exports[p->export_count];
  bool is_pass = e->kind == EXPORT_PASS;
  const char* kind = export_kind_name(e->kind);
  e->plugin = p;
  e->name = e->own_name = name;
  e->summary = or_empty(summary);
  if (!is_name(e->name)) return arena_format(a, MALFORMED "each %s needs " NAME_RULE, kind);
  if (plugin_export_named(p, e->kind, e->name)) {
    return arena_format(a, MALFORMED "%s '%s' is declared twice", kind, e->name);
  }
  p->export_count++;
  if (unknown_flags(e)) {
    return arena_format(a, "needs a newer spvpass: this host does not know the flags 0x%x of '%s'",
                        unknown_flags(e), e->name);
  }
  if (e->kind == EXPORT_TRANSFORMATION) return read_transformation(a, e);
  if (e->kind == EXPORT_METRIC) {
    return e->metric.measure ? NULL : arena_format(a, MALFORMED "'%s' needs `measure`", e->name);
  }
  if (e->kind == EXPORT_REDUCTION) {
    if (e->reduction.count && e->reduction.apply) return NULL;
    return arena_format(a, MALFORMED "'%s' needs `count` and `apply`", e->name);
  }
  if (e->kind == EXPORT_ANALYSIS) {
    if (!e->analysis.compute != !e->analysis.compute_function) return NULL;
    return arena_format(a, MALFORMED "analysis '%s' needs exactly one function to compute it",
                        e->name);
  }
  if (is_pass ? !e->pass.run == !e->pass.run_function : !e->check.run) {
    return arena_format(a, MALFORMED "%s '%s' needs exactly one function to run", kind, e->name);
  }
  const char* problem = is_pass ? read_preferences(a, e) : NULL;
  if (!problem && is_pass) problem = read_outputs(a, e);
  return problem ? problem : read_options(a, e, is_pass ? &e->pass.options : &e->check.options);
}

static const char* read_exports(arena* a, spvp_plugin* d, plugin* p) {
  const char* problem = widen(a, &pass_layout, &d->passes);
  if (!problem) problem = widen(a, &check_layout, &d->checks);
  if (!problem) problem = widen(a, &transformation_layout, &d->transformations);
  if (!problem) problem = widen(a, &metric_layout, &d->metrics);
  if (!problem) problem = widen(a, &reduction_layout, &d->reductions);
  if (!problem) problem = widen(a, &analysis_layout, &d->analyses);
  if (problem) return problem;
  p->exports = ARENA_NEW(a, plugin_export,
                         d->passes.count + d->checks.count + d->transformations.count +
                             d->metrics.count + d->reductions.count + d->analyses.count);
  for (uint32_t i = 0; i < d->passes.count && !problem; i++) {
    spvp_pass pass = ((const spvp_pass*)d->passes.items)[i];
    pass.needs = or_empty(pass.needs);
    pass.provides = or_empty(pass.provides);
    pass.invalidates = or_empty(pass.invalidates);
    p->exports[p->export_count] = (plugin_export){.kind = EXPORT_PASS, .pass = pass};
    problem = add_export(a, p, pass.name, pass.summary);
  }
  for (uint32_t i = 0; i < d->checks.count && !problem; i++) {
    spvp_check check = ((const spvp_check*)d->checks.items)[i];
    p->exports[p->export_count] = (plugin_export){.kind = EXPORT_CHECK, .check = check};
    problem = add_export(a, p, check.name, check.summary);
  }
  for (uint32_t i = 0; i < d->transformations.count && !problem; i++) {
    spvp_transformation t = ((const spvp_transformation*)d->transformations.items)[i];
    p->exports[p->export_count] =
        (plugin_export){.kind = EXPORT_TRANSFORMATION, .transformation = t};
    problem = add_export(a, p, t.name, t.summary);
  }
  for (uint32_t i = 0; i < d->metrics.count && !problem; i++) {
    spvp_metric metric = ((const spvp_metric*)d->metrics.items)[i];
    p->exports[p->export_count] = (plugin_export){.kind = EXPORT_METRIC, .metric = metric};
    problem = add_export(a, p, metric.name, metric.summary);
  }
  for (uint32_t i = 0; i < d->reductions.count && !problem; i++) {
    spvp_reduction r = ((const spvp_reduction*)d->reductions.items)[i];
    p->exports[p->export_count] = (plugin_export){.kind = EXPORT_REDUCTION, .reduction = r};
    problem = add_export(a, p, r.name, r.summary);
  }
  for (uint32_t i = 0; i < d->analyses.count && !problem; i++) {
    spvp_offered_analysis offer = ((const spvp_offered_analysis*)d->analyses.items)[i];
    p->exports[p->export_count] = (plugin_export){.kind = EXPORT_ANALYSIS, .analysis = offer};
    problem = add_export(a, p, offer.name, offer.summary);
  }
  return problem;
}

// What they say is checked when they join a grammar.
static const char* read_extensions(arena* a, spvp_array array, plugin* p) {
  const char* problem = widen(a, &extension_layout, &array);
  spvp_extension* extensions = (spvp_extension*)array.items;
  for (uint32_t i = 0; i < array.count && !problem; i++) {
    problem = widen(a, &capability_layout, &extensions[i].capabilities);
    if (!problem) problem = widen(a, &instruction_layout, &extensions[i].opcodes);
    if (!problem) problem = widen(a, &instruction_layout, &extensions[i].set_instructions);
  }
  p->extensions = extensions;
  p->extension_count = array.count;
  return problem;
}

// The number after the dot counts the functions in the host's table.
static const char* check_version(arena* a, const spvp_plugin* d) {
  if (d->abi_version == SPVP_ABI_VERSION && d->host_size <= sizeof(spvp_host)) return NULL;
  bool is_newer = d->abi_version >= SPVP_ABI_VERSION;
  return arena_format(a,
                      "was built for ABI version %u.%zu, and this host has ABI version %d.%zu. %s "
                      "it against this host's SDK",
                      d->abi_version, d->host_size / sizeof(void*), SPVP_ABI_VERSION,
                      sizeof(spvp_host) / sizeof(void*),
                      is_newer ? "It needs a newer spvpass: update, or rebuild" : "Rebuild");
}

const char* descriptor_read(arena* a, const spvp_plugin* descriptor, plugin* p) {
  const char* problem = check_version(a, descriptor);
  if (!problem) problem = check_size(a, &plugin_layout, descriptor->size);
  if (problem) return problem;
  spvp_plugin copy = {0};
  memcpy(&copy, descriptor, descriptor->size);
  if (!is_name(copy.name)) return MALFORMED "the plugin needs " NAME_RULE;
  p->descriptor = descriptor;
  p->name = copy.name;
  p->version = or_empty(copy.version);
  if (copy.finished_by && !is_name(copy.finished_by))
    return MALFORMED "`finished_by` needs " NAME_RULE;
  p->finished_by = copy.finished_by;
  if (copy.compiler && (!copy.compiler->open || !copy.compiler->compile))
    return MALFORMED "its compiler needs `open` and `compile`";
  p->compiler = copy.compiler;
  p->checks_handles = copy.build_flags & SPVP_BUILT_WITH_DEBUG;
  problem = read_extensions(a, copy.grammar, p);
  return problem ? problem : read_exports(a, &copy, p);
}

const plugin_export* plugin_export_named(const plugin* p, export_kind kind, const char* name) {
  for (uint32_t i = 0; i < p->export_count; i++) {
    // Loading a pipeline makes hundreds of these comparisons, and the first letter settles most.
    const plugin_export* e = &p->exports[i];
    if (e->kind == kind && *e->own_name == *name && !strcmp(e->own_name, name)) return e;
  }
  return NULL;
}
