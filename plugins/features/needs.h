// What a module needs of its capabilities and extensions.
#ifndef PLUGINS_FEATURES_NEEDS_H
#define PLUGINS_FEATURES_NEEDS_H

#include "plugins/features/features.h"

// Every capability that may be removed has a lower value.
enum { CAPABILITY_LIMIT = 8192 };

typedef struct needs {
  spvp_module* m;
  bool capabilities[CAPABILITY_LIMIT];
  spvp_list extensions;  // OpExtension instructions
  spvp_map* narrow;      // which narrow widths a type holds
  spvp_list listed;
  bool casts_pointer_and_vector;  // in a version that needs an extension for it
} needs;

// Notes the needs of everything but the OpCapability instructions.
void find_needs(needs* n);

#endif
