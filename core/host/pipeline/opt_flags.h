// Turns spirv-opt's flags into a request for a pipeline, for `spvpass opt` and the library alike.
// Which flag stands for which pass is data, in the shipped file spirv-opt.flags.
//
// A fault in that file abandons the job, as document.h says.
#ifndef CORE_HOST_PIPELINE_OPT_FLAGS_H
#define CORE_HOST_PIPELINE_OPT_FLAGS_H

#include "core/host/pipeline/document.h"
#include "core/host/pipeline/request.h"

// Set the first three members and zero the rest.
typedef struct opt_flags {
  reader r;
  const char* installation;  // this and the next are as in pipeline_config
  const spvp_bundle* linked;
  const node* table;  // once it has been read
  bool verifies_each;
  pipeline_request request;
} opt_flags;

// The map from a flag to what it means.
const node* opt_flags_table(opt_flags* f);

// Whether a flag, named without its dashes, is a setting and not a step; and if so, whether it has
// a value.
typedef enum opt_setting { OPT_NO_SETTING, OPT_SWITCH, OPT_SETTING_WITH_VALUE } opt_setting;
opt_setting opt_flags_setting(const char* name);
void opt_flags_add_setting(opt_flags* f, const char* name, const char* value);

typedef struct opt_flag_result {
  const char* refusal;  // a sentence that starts with the flag, or NULL
  bool took_next;
} opt_flag_result;

// Adds a flag that is no setting, such as "-O" or "--NAME=VALUE". `next` is the word after it, or
// NULL if that cannot be a value. Both must outlive the request.
opt_flag_result opt_flags_add_step(opt_flags* f, const char* word, const char* next);

#endif
