// Declaring a plugin, and what its passes and checks can ask and tell the host.
//
// A plugin keeps no mutable global state: the host calls it for many modules at once.
#ifndef SPVPASS_PLUGIN_H
#define SPVPASS_PLUGIN_H

#include <spvpass/host.h>
#include <stdarg.h>
#include <stdio.h>

#define SPVP_ABI_VERSION 1

typedef enum spvp_status { SPVP_OK, SPVP_FAILED } spvp_status;

// Carries its item size, so that the structs below can grow.
typedef struct spvp_array {
  const void* items;
  uint32_t count, item_size;
} spvp_array;

#define SPVP_ARRAY(array) \
  { array, sizeof(array) / sizeof((array)[0]), sizeof((array)[0]) }

typedef enum spvp_option_type {
  SPVP_OPTION_BOOL,
  SPVP_OPTION_INT,
  SPVP_OPTION_FLOAT,
  SPVP_OPTION_STRING,
  // One of a few words. `default_value` lists them, as in "fast|exact", with the default first.
  SPVP_OPTION_ENUM,
  // The path of a file, which the host reads once, when it loads the pipeline.
  SPVP_OPTION_PATH,
  // The same for text, which arrives as UTF-8 with "\n" between lines, however it was saved.
  SPVP_OPTION_TEXT_PATH,
  // The same for a valid module, in binary or assembly.
  SPVP_OPTION_MODULE,
  SPVP_OPTION_LIST_ = 1 << 8,
  SPVP_OPTION_MAP_ = 1 << 9,
} spvp_option_type;

// A list of values of one of the types above, and a map from strings to such values.
#define SPVP_LIST_OF(type) ((spvp_option_type)((type) | SPVP_OPTION_LIST_))
#define SPVP_MAP_OF(type) ((spvp_option_type)((type) | SPVP_OPTION_MAP_))

// The only default of a list, a map or a path is "", which means no items or no file.
typedef struct spvp_option {
  const char* name;
  const char* summary;
  spvp_option_type type;
  const char* default_value;  // as a pipeline would spell it; NULL if the option must be given
  int64_t min, max;           // the range of an integer, unless both are 0
} spvp_option;

// A place in a file. Lines and columns count from 1. What is not known is NULL or 0.
typedef struct spvp_place {
  const char* file;
  uint32_t line, column;
} spvp_place;

// A value from the pipeline, which lives as long as the pipeline does.
typedef struct spvp_value {
  int64_t integer;     // of an integer or a boolean; the index of an enum's word
  double real;         // of a float
  const char* string;  // of a string or an enum; a path as the host opened it; otherwise ""
  const char* key;     // of an entry of a map; otherwise ""
  const struct spvp_value* const* items;  // of a list or a map, in the order that they were written
  uint32_t count;
  const char* bytes;  // a path's contents, followed by a zero byte; NULL if there is no file
  size_t size;
  const spvp_module* module;  // or NULL. Read it only with the calls that take a const module
  spvp_place place;           // where the value was written
} spvp_value;

enum {
  // Leaving the pass out would be correct. It is skipped when a module has an unknown extension.
  SPVP_PASS_OPTIMIZES = 1 << 0,
  // Its result depends on more than the module and its options, so it is never skipped as idle.
  SPVP_PASS_ALWAYS_RUNS = 1 << 1,
  // It may introduce instructions that the target lacks, for a later pass to lower.
  SPVP_PASS_IGNORES_LACKS = 1 << 2,
  // It does more than optimise, but `order: auto` may reorder it as it does the passes that only
  // optimise. Any other pass changes places only with one that a preference pairs it with.
  SPVP_PASS_REORDERABLE = 1 << 3,
  // It changes what a module computes, or where it finds its inputs, on purpose. `verify: semantic`
  // validates its output, and does not compare that with its input.
  SPVP_PASS_CHANGES_RESULTS = 1 << 4,
  // It only rewrites specialisation constants in place, and looks at no code. The host may then
  // give it a module in which no function has a body.
  SPVP_PASS_FIXES_CONSTANTS = 1 << 5,
  // It marks where a pipeline starts to make a variant. Before the first such pass, the host
  // replaces the module by a copy without the blocks that the constants rule out. A branch may
  // still name such a block, which is then empty. If the pipeline begins with passes that only
  // optimise, those run before the spec values are set, so spvp_shader_parse runs them only once.
  SPVP_PASS_STARTS_VARIANT = 1 << 6,
  // It may ask for the neighbouring stages, as <spvpass/stages.h> describes.
  SPVP_PASS_READS_STAGES = 1 << 7,
  // What it does to one stage is right only together with what it does to the neighbours. The host
  // runs it on all stages or on none, and never goes on after it fails. It may also ask for them.
  SPVP_PASS_LINKS_STAGES = 1 << 8,
};

typedef enum spvp_preference_kind {
  SPVP_AFTER,
  SPVP_BEFORE,
  // After every pass that only optimises, except those that have this preference too.
  SPVP_AFTER_OPTIMIZING,
} spvp_preference_kind;

// An order in which a pass does better. It counts only in a pipeline that has the other pass too.
typedef struct spvp_preference {
  spvp_preference_kind kind;
  // Names of passes, or of properties that passes provide, separated by spaces. Each is judged by
  // itself. SPVP_AFTER_OPTIMIZING takes NULL.
  const char* others;
  const char* reason;  // a sentence, which `spvpass plan` shows
} spvp_preference;

// In C:  .preferences = SPVP_PREFER({SPVP_AFTER, "ssa", "It follows values, not variables."})
// C++ needs a named array and SPVP_ARRAY.
#define SPVP_PREFER(...) SPVP_ARRAY(((const spvp_preference[]){__VA_ARGS__}))

// A pass is a transaction: if it fails, the module is as it was. The host sees what it changed.
typedef struct spvp_pass {
  const char* name;
  const char* summary;
  uint32_t flags;
  // Give one of these. run_function is called for each function with a body that has changed since
  // the pass last found nothing in it. It may read that function and the module-level instructions,
  // but not other bodies or their uses, and edits only that function.
  spvp_status (*run)(spvp_module* m);
  spvp_status (*run_function)(spvp_module* m, spvp_function function);
  spvp_array options;  // of spvp_option
  // Names of properties, separated by spaces. The host checks a pipeline's order against them.
  const char* needs;
  const char* provides;
  const char* invalidates;
  // Optional. It is called when a pipeline is loaded, once for each set of values of the options,
  // and every run of the pass gets its result from spvp_prepared. `m` is a blank module to work in.
  // Memory from spvp_alloc, lists and vectors lasts as long as the pipeline; handles and maps do
  // not. Reporting an error refuses the pipeline.
  const void* (*prepare)(spvp_module* m);
  spvp_array preferences;  // of spvp_preference
  // The names of its extra outputs, separated by spaces: what it hands back that the module cannot
  // be used without. See <spvpass/caller.h>.
  const char* outputs;
} spvp_pass;

// A project's own validation rule. It reads a valid module and reports errors; it may not edit.
typedef struct spvp_check {
  const char* name;
  const char* summary;
  void (*run)(spvp_module* m);
  spvp_array options;  // of spvp_option
} spvp_check;

enum { SPVP_METRIC_HIGHER_IS_BETTER = 1 << 0 };

// A number by which `ab` and `tune` compare outputs. It reads a valid module and may not edit.
typedef struct spvp_metric {
  const char* name;
  const char* summary;
  uint32_t flags;
  double (*measure)(spvp_module* m);
} spvp_metric;

// A way in which `spvpass reduce` makes a module smaller. It need not keep the module's meaning, or
// even its validity: the reducer tries it on many sets of places, and drops each result that is
// invalid or no smaller, or for which an edit failed.
typedef struct spvp_reduction {
  const char* name;
  const char* summary;
  // The number of places in an instruction where it applies, such as the members of a struct.
  uint32_t (*count)(const spvp_module* m, spvp_inst inst);
  // Edits one of those places. Later ones come first, so that users go before what they use.
  void (*apply)(spvp_module* m, spvp_inst inst, uint32_t place);
  // Unless it is NULL, this is called afterwards for each function that held such a place.
  void (*finish_function)(spvp_module* m, spvp_function function);
} spvp_reduction;

// An analysis that any plugin of the pipeline can ask for by name. The host keeps the result until
// the code changes. It only reads, and has no options. All that it gets from <spvpass/containers.h>
// lasts as long as the result, but the host's snapshots do not. It fails by reporting an error.
typedef struct spvp_offered_analysis {
  const char* name;  // give it a new one when the layout of the result changes
  const char* summary;
  // Give one of these. compute_function may read what a pass's run_function may.
  const void* (*compute)(spvp_module* m);
  const void* (*compute_function)(spvp_module* m, spvp_function function);
} spvp_offered_analysis;

enum { SPVP_BUILT_WITH_DEBUG = 1 << 0 };

typedef struct spvp_plugin {
  uint32_t abi_version;
  uint32_t size;       // of this struct
  uint32_t host_size;  // of the spvp_host that the plugin was built against
  const char* name;
  const char* version;
  spvp_array passes;           // of spvp_pass
  spvp_array checks;           // of spvp_check
  spvp_array transformations;  // of spvp_transformation
  spvp_array metrics;          // of spvp_metric
  spvp_array grammar;          // of spvp_extension
  // The name of a pass, or NULL. Where one of this plugin's SPVP_PASS_OPTIMIZES passes has changed
  // a module, the host runs that pass after the pipeline's last step.
  const char* finished_by;
  spvp_array reductions;                 // of spvp_reduction
  spvp_array analyses;                   // of spvp_offered_analysis
  uint32_t build_flags;                  // SPVP_PLUGIN sets this
  const struct spvp_compiler* compiler;  // or NULL
} spvp_plugin;

// Has the compiler check a format against its arguments, if it can.
#if defined(__MINGW_PRINTF_FORMAT) && !defined(__clang__)
#define SPVP_PRINTF_(at, first) __attribute__((format(__MINGW_PRINTF_FORMAT, at, first)))
#elif defined(__GNUC__) || defined(__clang__)
#define SPVP_PRINTF_(at, first) __attribute__((format(printf, at, first)))
#else
#define SPVP_PRINTF_(at, first)
#endif

// A Windows program would export the plugins that are linked into it, if they were marked.
#ifndef _WIN32
#define SPVP_VISIBLE_ __attribute__((visibility("default")))
#elif defined(SPVP_PLUGIN_SYMBOL)
#define SPVP_VISIBLE_
#else
#define SPVP_VISIBLE_ __declspec(dllexport)
#endif

// Define this to another name for each plugin that is linked into a program.
#ifndef SPVP_PLUGIN_SYMBOL
#define SPVP_PLUGIN_SYMBOL spvp_plugin_descriptor
#endif

// clang-format off
#if defined(__cplusplus) && !defined(__GNUC__) && !defined(__clang__)
#define SPVP_EXPORT_(...) extern "C" SPVP_VISIBLE_ __VA_ARGS__
#elif defined(__cplusplus)
// C++ compilers warn of named fields before C++20, and of fields that are left out.
#define SPVP_EXPORT_(...)                                            \
  _Pragma("GCC diagnostic push")                                     \
  _Pragma("GCC diagnostic ignored \"-Wpragmas\"")                    \
  _Pragma("GCC diagnostic ignored \"-Wpedantic\"")                   \
  _Pragma("GCC diagnostic ignored \"-Wc++20-extensions\"")           \
  _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
  extern "C" SPVP_VISIBLE_ __VA_ARGS__;                              \
  _Pragma("GCC diagnostic pop")                                      \
  static_assert(true, "")
#else
#define SPVP_EXPORT_(...) SPVP_VISIBLE_ __VA_ARGS__
#endif
// clang-format on

#define SPVP_SIZES_ \
  .abi_version = SPVP_ABI_VERSION, .size = sizeof(spvp_plugin), .host_size = sizeof(spvp_host)

// clang-format off
#if !defined(SPVP_DEBUG)
#define SPVP_DESCRIPTOR_(...) {SPVP_SIZES_, __VA_ARGS__}
#elif !defined(__cplusplus)
#define SPVP_DESCRIPTOR_(...) {.build_flags = SPVP_BUILT_WITH_DEBUG, SPVP_SIZES_, __VA_ARGS__}
#else
// C++ takes named fields only in the order of their struct, so the flag is added afterwards.
static constexpr spvp_plugin spvp_with_debug_flag_(spvp_plugin plugin) {
  plugin.build_flags = SPVP_BUILT_WITH_DEBUG;
  return plugin;
}
#define SPVP_DESCRIPTOR_(...) spvp_with_debug_flag_({SPVP_SIZES_, __VA_ARGS__})
#endif
// clang-format on

// The plugin's one exported symbol:
//   SPVP_PLUGIN(.name = "acme", .version = "1.0", .passes = SPVP_ARRAY(passes));
#define SPVP_PLUGIN(...) \
  SPVP_EXPORT_(const spvp_plugin SPVP_PLUGIN_SYMBOL = SPVP_DESCRIPTOR_(__VA_ARGS__))

// The value of one of the running pass's or check's options. Any other name fails it.
SPVP_INLINE const spvp_value* spvp_get_option(spvp_module* m, const char* name) {
  return m->host->option(m, name);
}

// What the running pass's `prepare` returned, or NULL. Threads share it, so it must not be changed.
SPVP_INLINE const void* spvp_prepared(spvp_module* m) { return m->host->prepared(m); }

// Adds to a counter of the running pass, which `--stats` and `ab` report. The host copies the name.
// What a pass counted is dropped if it fails, but spvp_roll_back does not undo it.
SPVP_INLINE void spvp_add_to_counter(spvp_module* m, const char* name, uint32_t amount) {
  m->host->add_to_counter(m, name, amount);
}

enum {
  SPVP_PRESERVE_BINDINGS = 1 << 0,
  SPVP_PRESERVE_INTERFACE = 1 << 1,
  SPVP_PRESERVE_SPEC_CONSTANTS = 1 << 2,
  SPVP_PRESERVE_LAYOUT = 1 << 3,
  SPVP_FLOAT_EXACT = 1 << 8,
  SPVP_FLOAT_FAST = 1 << 9,
  SPVP_TARGET_VULKAN = 1 << 16,
  SPVP_TARGET_OPENCL = 1 << 17,
  SPVP_TARGET_OPENGL = 1 << 18,
};

// Whether the pipeline has any of the settings above.
SPVP_INLINE bool spvp_has_setting(spvp_module* m, uint32_t settings) {
  return (m->host->settings(m) & settings) != 0;
}

// Tells the user something, quoting `about` unless it is 0. An error fails the pass or check.
SPVP_INLINE SPVP_PRINTF_(4, 5) void spvp_report(spvp_module* m, spvp_severity severity,
                                                spvp_inst about, const char* format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  m->host->report(m, severity, about, message);
}

// The same about a place in a file, such as a value's or one in a file that an option names.
SPVP_INLINE SPVP_PRINTF_(4, 5) void spvp_report_at(spvp_module* m, spvp_severity severity,
                                                   spvp_place place, const char* format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  m->host->report_at(m, severity, &place, message);
}

// return spvp_fail(m, inst, "format", ...);
#define spvp_fail(m, about, ...) (spvp_report(m, SPVP_ERROR, about, __VA_ARGS__), SPVP_FAILED)

#endif
