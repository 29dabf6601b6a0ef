// What the passes that deal with choices between resources share.
//
// A resource is an image, a sampler, an acceleration structure or a logical pointer. A choice is a
// phi or a select. Choices that feed each other form a web, and its leaves are the other values
// that feed it.
#ifndef PLUGINS_LEGALIZE_CHOICES_H
#define PLUGINS_LEGALIZE_CHOICES_H

#include <spvpass/spvpass.h>

// resources.c

bool is_resource(const spvp_module* m, spvp_inst value);
// Whether a type is a resource, or a struct or array with one in it. `known` keeps the answers.
bool holds_resource(spvp_module* m, spvp_map* known, spvp_type type);
// Whether it is a variable or a parameter, and so is available in the whole function.
bool is_origin(const spvp_module* m, spvp_inst resource);
// Whether it makes a resource from its operands alone, and so may run again at a later place.
bool is_repeatable(const spvp_module* m, spvp_inst inst);
// Whether a resource is made from origins by such instructions only. Those that pass are few and
// shallow enough to be followed by recursion, without noting which have been visited.
bool is_traceable(const spvp_module* m, spvp_inst resource);

// webs.c

typedef struct choice_web {
  spvp_module* m;
  spvp_list choices;   // The first is the one that the web was gathered from.
  spvp_list leaves;    // once for each use, without those that are undefined
  spvp_map* position;  // in `choices`, from 1
} choice_web;

bool is_choice(const spvp_module* m, spvp_inst inst);
// Whether it is a choice between resources that the module's capabilities do not allow.
bool is_illegal_choice(const spvp_module* m, spvp_inst inst);
// Whether an operand of a choice is a value that it may yield.
bool is_alternative(const spvp_module* m, spvp_inst choice, uint32_t index);
spvp_cursor after_choice(const spvp_module* m, spvp_inst choice);

void web_gather(choice_web* web, spvp_inst root);
// Whether invocations may take different ways through it.
bool web_diverges(const choice_web* web);
// Gives each choice a counterpart of `type` that chooses in the same way, and returns them in
// order. In place of a leaf they take what `values` holds for it, or else `otherwise`.
spvp_span web_copy(const choice_web* web, spvp_type type, const spvp_map* values,
                   spvp_inst otherwise);

// selects.c

// Selects between two values of any type.
spvp_inst emit_select(spvp_module* m, spvp_cursor at, spvp_inst condition, spvp_inst if_true,
                      spvp_inst if_false);
// Selects the value that has the number `index`, by a binary search.
spvp_inst emit_indexed_select(spvp_module* m, spvp_cursor at, spvp_inst index, spvp_span values);

// addresses.c

// Where a choice takes an element of an array of descriptors that was loaded whole, loads that
// element alone, which makes it traceable.
void load_chosen_elements(spvp_module* m, spvp_function function);

// tags.c

// Replaces the phis of resources, where it can, by selects whose alternatives are all different.
void replace_phis_by_selects(spvp_module* m, spvp_function function);

// gradients.c

// Whether a sample with an implicit level of detail has a form that takes gradients.
bool may_use_gradients(const spvp_module* m, spvp_inst sample);
void use_gradients(spvp_module* m, spvp_inst sample);

#endif
