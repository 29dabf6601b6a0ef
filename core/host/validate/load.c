// Chooses the SPIR-V version of assembly, whose version comment and target may disagree.
#include "core/host/validate/load.h"

bool load_for_target(input* in, heap* h, const void* bytes, size_t size,
                     const validate_options* options, bool preserve_numeric_ids, diag_sink* sink) {
  const environment* target = options->env;
  input_options as_target = {.assembly = {.grammar = options->grammar,
                                          .environment = target,
                                          .preserve_numeric_ids = preserve_numeric_ids,
                                          .keep_names = true}};
  input_options as_stated = as_target;
  as_stated.assembly.prefer_stated_version = true;
  if (!target) return input_load(in, h, bytes, size, &as_stated, sink);

  diag_sink quiet = {0};
  const input_options* readings[] = {&as_stated, &as_target};
  for (size_t i = 0; i < COUNT_OF(readings); i++) {
    if (input_load(in, h, bytes, size, readings[i], &quiet)) {
      bool agree =
          in->form != INPUT_ASSEMBLY || (!i && in->binary.version == target->spirv_version);
      if (agree || validate_and_lift(&in->binary, options, &quiet)) return true;
    }
    input_free(in, h);
  }
  return input_load(in, h, bytes, size, &as_stated, sink);
}
