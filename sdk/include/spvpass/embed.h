// Running pipelines inside an engine or a driver. Link with libspvpass.
//
// The library never prints, exits, aborts, forks, handles a signal or reads the environment, and it
// has no global state. It calls a callback only on the calling thread, before the call returns, and
// a callback must return normally. Each call needs 512 KB of stack.
//
// Zero a struct of options, set its `size`, then set what you need. These structs only grow.
#ifndef SPVPASS_EMBED_H
#define SPVPASS_EMBED_H

#include <spvpass/severity.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// On Windows, one set of declarations serves the DLL and the static library.
#ifndef _WIN32
#define SPVP_API __attribute__((visibility("default")))
#elif defined(SPVP_BUILDING_DLL)
#define SPVP_API __declspec(dllexport)
#else
#define SPVP_API
#endif

typedef struct spvp_pipeline spvp_pipeline;
typedef struct spvp_shader spvp_shader;
struct spvp_plugin;

// The library's release, as "MAJOR.MINOR.PATCH". The string lives for ever.
SPVP_API const char* spvp_library_version(void);

// After any outcome but the first, the call's result is zeroed and there is nothing to free.
typedef enum spvp_outcome {
  SPVP_OUTCOME_DONE,
  SPVP_OUTCOME_FAILED,  // a diagnostic has said why
  SPVP_OUTCOME_OUT_OF_MEMORY,
  SPVP_OUTCOME_CANCELLED,
} spvp_outcome;

// It and its strings live until the callback returns.
typedef struct spvp_diagnostic {
  const char* message;    // a sentence, then any indented lines of detail
  const char* file;       // the pipeline or the stage at fault, or NULL
  uint32_t line, column;  // in that file or in an assembly input, from 1; 0 if unknown
  spvp_severity severity;
} spvp_diagnostic;

typedef void spvp_diagnostic_callback(void* user, const spvp_diagnostic* diagnostic);

// Where memory comes from. Give both functions or neither. They are called on the threads that
// call the library, so an allocator that several of them share has to be thread-safe.
typedef struct spvp_allocator {
  // Like realloc, with its alignment: `block` is NULL for a new one, and stays valid if the result
  // is NULL. `size` is never 0.
  void* (*reallocate)(void* user, void* block, size_t size);
  void (*release)(void* user, void* block);  // `block` is never NULL
  void* user;
} spvp_allocator;

// Loading

// Plugins and pipelines that are linked into the program. Their names are found before any file.
typedef struct spvp_bundle {
  const struct spvp_plugin* const* plugins;  // ends with NULL; may be NULL
  const char* const* pipelines;              // a name, its YAML, and so on to NULL; may be NULL
  const struct spvp_bundle* next;            // searched after this one; may be NULL
} spvp_bundle;

// The shipped plugins and pipelines. libspvpass-plugins.a defines it.
SPVP_API extern const spvp_bundle spvp_shipped;

enum {
  // Allows only the plugins of `linked` and of the installation, whatever the pipeline names.
  SPVP_LOAD_INSTALLED_PLUGINS_ONLY = 1 << 0,
  // Loads it for spvp_pipeline_run_stages. The shipped pipeline `stages` then follows its last
  // step,
  // unless it includes that pipeline itself.
  SPVP_LOAD_FOR_STAGES = 1 << 1,
};

// Any pointer may be NULL. Only the plugins of `linked` and the allocator's `user` must outlive the
// call.
typedef struct spvp_load_options {
  uint32_t size;   // sizeof(spvp_load_options)
  uint32_t flags;  // SPVP_LOAD_*
  spvp_diagnostic_callback* report;
  void* user;  // for `report`
  // The folder that holds lib/spvpass and share/spvpass. By default the shared library uses the one
  // that it is in, and the static library uses none.
  const char* installation;
  // Folders searched before the installation, separated by colons, or by semicolons on Windows.
  const char* plugin_path;
  const spvp_bundle* linked;
  const char* const* defines;  // "KEY=VALUE" for `when` to test, ending with NULL
  const char* const* options;  // "PASS.KEY=VALUE", as --option takes them, ending with NULL
  spvp_allocator allocator;    // for the pipeline
} spvp_load_options;

// Loads the pipeline of a shipped name or a path, with its plugins. `options` may be NULL. Any
// number of threads may load at once, and may then use the pipeline at once.
SPVP_API spvp_outcome spvp_pipeline_load(const char* name, const spvp_load_options* options,
                                         spvp_pipeline** pipeline);

// The same for `size` bytes of YAML, in which paths are relative to the working directory.
SPVP_API spvp_outcome spvp_pipeline_load_text(const char* yaml, size_t size,
                                              const spvp_load_options* options,
                                              spvp_pipeline** pipeline);

// The same for spirv-opt's flags, which end with NULL: presets, passes, and the flags about the
// target, validation and what to preserve. It is the pipeline that `spvpass opt` makes of them.
SPVP_API spvp_outcome spvp_pipeline_load_flags(const char* const* flags,
                                               const spvp_load_options* options,
                                               spvp_pipeline** pipeline);

// Unloads the plugins. No call may be using the pipeline or one of its shaders. Takes NULL.
SPVP_API void spvp_pipeline_free(spvp_pipeline* pipeline);

// Running

// A value for the constants with a SpecId. As in Vulkan, an id that the module lacks is ignored.
typedef struct spvp_spec_value {
  uint32_t id;
  uint64_t bits;  // a number takes as many low bits as it is wide; a boolean is true unless 0
} spvp_spec_value;

// A counter of a pass, or bytes that it handed back. It and all that it points to live until the
// callback returns.
typedef struct spvp_pass_result {
  const char* pass;
  const char* name;
  const void* bytes;  // aligned as by malloc; NULL for a counter
  size_t size;
  int64_t count;   // a counter's sum over all the steps of the pass
  uint32_t stage;  // an index into the stages of spvp_pipeline_run_stages; otherwise 0
} spvp_pass_result;

// How far a run has come. It and all that it points to live until the callback returns.
typedef struct spvp_progress {
  const char* pass;       // the one that has just ended, or NULL before the first
  bool changed;           // whether that pass changed the module
  const uint32_t* words;  // the module as it then is, or NULL without `observes_words`
  size_t word_count;
  uint32_t stage;  // as in spvp_pass_result
} spvp_progress;

// Any pointer may be NULL. Only the allocator's `user` must outlive the call.
typedef struct spvp_run_options {
  uint32_t size;  // sizeof(spvp_run_options)
  uint32_t spec_value_count;
  // They become the constants' defaults before the first pass, and `specialize` then folds them. In
  // a pipeline that makes variants, the passes that only optimise and come first do not see them.
  const spvp_spec_value* spec_values;
  spvp_diagnostic_callback* report;
  // Asked often, also in the middle of a pass, so it must be cheap. True ends the call.
  bool (*is_cancelled)(void* user);
  void* user;            // for all the callbacks
  size_t memory_budget;  // the most bytes that the call may work in; 0 for no limit
  // The name of the entry point that the run is for. If several have that name, `stage` says which,
  // in the words of a pipeline's `when`, such as "fragment".
  const char* entry_point;
  const char* stage;
  // These are spelled as for loading, and win over what the pipeline was loaded with.
  const char* const* defines;
  const char* const* options;
  void* pass_user;  // what spvp_pass_user gives the passes
  // Called for each spvp_pass_result, at the end of a run that has succeeded. Without it, a run
  // fails if a pass gives an extra output, which the module cannot be used without.
  void (*receive)(void* user, const spvp_pass_result* result);
  spvp_allocator allocator;  // for the call's work and for its result
  bool observes_words;       // writes the module for each call of `observe`, which takes time
  // Called once the input has been read, and after each pass that was neither skipped nor failed.
  void (*observe)(void* user, const spvp_progress* progress);
} spvp_run_options;

// A module in native byte order. It is the caller's, and may outlive the pipeline.
typedef struct spvp_output {
  uint32_t* words;
  size_t word_count;
} spvp_output;

// Runs the pipeline on `size` bytes (not words) of binary or assembly. `options` may be NULL.
SPVP_API spvp_outcome spvp_pipeline_run(const spvp_pipeline* pipeline, const void* input,
                                        size_t size, const spvp_run_options* options,
                                        spvp_output* output);

// The module of one stage of a graphics pipeline. It has exactly one entry point.
typedef struct spvp_stage {
  const void* input;  // binary or assembly
  size_t size;        // in bytes
  const char* name;   // the `file` of the diagnostics about it; may be NULL
  // If there are any, this stage gets them in place of those of the options.
  const spvp_spec_value* spec_values;
  uint32_t spec_value_count;
} spvp_stage;

// Runs a pipeline that was loaded with SPVP_LOAD_FOR_STAGES on two or more stages, given in any
// order. `outputs` has room for `count`, and gets them in the same order. They fit only each other.
// If the stages do not match, or any of them fails, there is no output at all.
SPVP_API spvp_outcome spvp_pipeline_run_stages(const spvp_pipeline* pipeline,
                                               const spvp_stage* stages, uint32_t count,
                                               const spvp_run_options* options,
                                               spvp_output* outputs);

// Frees the words and zeroes the struct, on any thread. Takes NULL.
SPVP_API void spvp_output_free(spvp_output* output);

typedef struct spvp_digest {
  uint8_t bytes[16];
} spvp_digest;

// A key for a cache of outputs, to which the caller adds the input and whatever its passes read
// through `pass_user`. It covers the library, the pipeline, its plugins and files, and the entry
// point, defines, options and spec values of `options`, which may be NULL.
SPVP_API spvp_outcome spvp_pipeline_digest(const spvp_pipeline* pipeline,
                                           const spvp_run_options* options, spvp_digest* digest);

// Reads and validates a module once, for many runs of the pipeline. If the pipeline makes variants,
// as `specialize` does, it also runs the passes that they share. The input need not outlive the
// call. Spec values, the entry point, defines and options belong to each run, and are refused here.
SPVP_API spvp_outcome spvp_shader_parse(const spvp_pipeline* pipeline, const void* input,
                                        size_t size, const spvp_run_options* options,
                                        spvp_shader** shader);

// Gives what spvp_pipeline_run would, from a copy of the shader. Any number of threads may run one
// shader at once.
SPVP_API spvp_outcome spvp_shader_run(const spvp_shader* shader, const spvp_run_options* options,
                                      spvp_output* output);

// No call may be using the shader. It may be freed before or after its pipeline. Takes NULL.
SPVP_API void spvp_shader_free(spvp_shader* shader);

#ifdef __cplusplus
}
#endif

#endif
