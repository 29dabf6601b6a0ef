// How many locations and components a type takes, by Vulkan's "Location and Component Assignment".
#ifndef CORE_HOST_ANALYSIS_LOCATIONS_H
#define CORE_HOST_ANALYSIS_LOCATIONS_H

#include <spvpass/spvpass.h>

enum { COMPONENTS_PER_LOCATION = 4 };

typedef struct location_count {
  uint16_t least;  // up to SPVP_MANY_LOCATIONS
  bool may_grow;   // specialisation, or the application, decides the length of something in it
  bool is_unfit;   // Vulkan allows no input or output to hold something that is in it
} location_count;

// The count of a struct or an array comes from those of its parts, which the caller remembers.
typedef location_count location_lookup(void* data, spvp_type part);
location_count locations_of_type(const spvp_module* m, spvp_type type, location_lookup* lookup,
                                 void* data);

// Whether a stage's input or output is an array over vertices or primitives.
bool locations_are_arrayed(SpvExecutionModel model, bool is_output, bool is_patch,
                           bool is_per_vertex);

// What <spvpass/layout.h> asks of the host.
uint32_t locations_components(const spvp_module* m, spvp_type type);
const spvp_map* locations_of_all_types(spvp_module* m);
bool locations_variable_is_arrayed(const spvp_module* m, spvp_inst variable);
bool analysis_variable_has(const spvp_module* m, spvp_inst variable, SpvDecoration kind);

#endif
