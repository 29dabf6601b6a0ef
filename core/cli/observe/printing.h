// An observer that shows the module, or what changed in it, after passes.
#ifndef CORE_CLI_OBSERVE_PRINTING_H
#define CORE_CLI_OBSERVE_PRINTING_H

#include "core/host/pipeline/run.h"
#include "core/host/support/file.h"
#include "core/host/support/text.h"

typedef struct print_options {
  path_vec after;  // the passes after which the whole module is shown
  bool all;        // the input, and after every pass
  bool changes;    // a diff after each pass that changed it
  bool colour;
} print_options;

// Set all but `previous` for each module.
typedef struct printer {
  const print_options* options;
  const char* input;
  void (*write)(void* user, const char* bytes, size_t size);
  void* user;
  text previous;
} printer;

pipeline_observer print_observer(printer* p);

// Appends native words as assembly. False after reporting that they do not decode. Needs a
// heap_guard.
bool print_words(text* out, const grammar* g, const uint32_t* words, size_t count, diag_sink* sink);
// The same for a report, which may go to a terminal: control characters in strings are escaped.
bool print_words_for_reading(text* out, const grammar* g, const uint32_t* words, size_t count,
                             diag_sink* sink);
// The module as assembly, on its heap. Needs a heap_guard.
text print_module(ir_module* ir);

#endif
