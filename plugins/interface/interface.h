// The passes over a stage's inputs and outputs, and their model of locations.
#ifndef PLUGINS_INTERFACE_INTERFACE_H
#define PLUGINS_INTERFACE_INTERFACE_H

#include <spvpass/spvpass.h>

spvp_status report_live_inputs(spvp_module* m);
spvp_status remove_dead_stores(spvp_module* m);
spvp_status trim_inputs(spvp_module* m);
spvp_status trim_outputs(spvp_module* m);
spvp_status split_interface_variables(spvp_module* m);

// Sets of stages.
enum {
  VERTEX = 1 << 0,
  CONTROL = 1 << 1,
  EVALUATION = 1 << 2,
  GEOMETRY = 1 << 3,
  FRAGMENT = 1 << 4,
  MESH = 1 << 5,
  OTHER_STAGE = 1 << 6,
  PRODUCERS = VERTEX | CONTROL | EVALUATION | GEOMETRY | MESH,
  CONSUMERS = CONTROL | EVALUATION | GEOMETRY | FRAGMENT,
};

// The inputs or the outputs of some stages.
typedef struct interface {
  spvp_module* m;
  spvp_list variables;
  uint32_t stages;        // those asked for that the module has
  spvp_map* stages_of;    // by variable: all the stages that list it
  const spvp_map* sizes;  // by type: its locations
} interface;

interface gather_interface(spvp_module* m, SpvStorageClass storage, uint32_t stages);

// Whether transform feedback records any of it.
bool is_captured(const spvp_module* m, spvp_inst variable);

// More than any device has. The last one stands for all later ones too.
enum { LOCATIONS = 1024, ALL_COMPONENTS = 15 };

// What is read.
typedef struct liveness {
  uint8_t components[LOCATIONS];  // a mask for each location
  uint32_t built_ins;             // by built_in_bit
} liveness;

// The built-ins that always count as read share one bit.
uint32_t built_in_bit(uint32_t built_in);

// The part of an interface variable that a pointer may reach. A type of 0 means that its locations
// are not known, so that it may be anywhere.
typedef struct place {
  spvp_type type;
  uint32_t location, component;
  uint32_t built_in;  // SpvBuiltInMax for none
  bool is_arrayed;    // the index of the vertex is still to come
  bool is_dynamic;    // an index was not constant, so later ones narrow nothing down
} place;

place place_of_variable(const interface* io, spvp_inst variable);
// The place of an element or member.
place place_at(const interface* io, place outer, uint32_t index);
// Whether any of it is in `live`.
bool is_live(const interface* io, place p, const liveness* live);
// Adds all of it to `live`.
void make_live(const interface* io, place p, liveness* live);
// The place that an access chain, an extraction or a copy leads to.
place place_after(const interface* io, place base, spvp_inst derived);

// Adds to `live` what the code reads of a variable.
void add_reads(const interface* io, spvp_inst variable, liveness* live);
// What the previous stage has to write for these inputs.
liveness find_live_inputs(const interface* io);
// Removes the stores to the parts of an output that are not in `live`.
void remove_dead_stores_of(const interface* io, spvp_inst variable, const liveness* live);

// Adds to `live` the last part of an input that trimming leaves, unless some of it is there. The
// output that feeds it is then not trimmed any further than it is.
void keep_declared_end(const interface* io, spvp_inst input, liveness* live);

// The interface that the option `live` speaks of, with what the stage itself reads added to `live`.
// False if the pass has failed.
bool gather_outputs(spvp_module* m, interface* io, liveness* live);

#endif
