// A pipeline's steps in a form that can be edited and written as a pipeline again. Includes are
// opened up, except for those that must stay whole. All of this needs a heap_guard.
#ifndef CORE_CLI_TUNE_RECIPE_H
#define CORE_CLI_TUNE_RECIPE_H

#include "core/host/pipeline/plan.h"

typedef enum item_kind {
  ITEM_FREE,   // a pass that only optimises, which may be moved, changed, copied and removed
  ITEM_KEPT,   // any other pass
  ITEM_WHOLE,  // a step or group that is written as it was read
  ITEM_REPEAT,
  ITEM_END,
} item_kind;

typedef struct item {
  item_kind kind;
  uint32_t id;         // the same in every recipe that has the item; a repeat's end has its own
  const step* origin;  // in the starting pipeline, or NULL
  const plugin_export* pass;     // of a free or kept one
  const char* const* spellings;  // by option; NULL for a default
  uint32_t rounds;               // of a repeat
  const node* drivers;           // of a repeat
  bool is_pinned, floats;
} item;

typedef VEC(item) recipe;

// The keys of a step that name its anchors.
extern const char* const anchor_keys[3];

// The steps from which a search can make recipes.
typedef struct search_space {
  const pipeline_plan* start;
  recipe first;       // the same steps as `start`
  recipe insertable;  // the items that may be inserted
  uint32_t last_id;
} search_space;

// `offered` are plugins whose passes may be inserted, besides those of the pipeline.
void search_space_open(search_space* space, arena* a, const pipeline_plan* start,
                       plugin_vec offered);
// Stops offering a pass. False if it is one of the starting pipeline's, which stay.
bool search_space_withdraw(search_space* space, const char* pass);

// Whether each free pass stands where the pins and the kept steps let it.
bool recipe_is_allowed(const search_space* space, const recipe* r);
bool recipe_has_pass(const recipe* r, const char* name);
// Counts its steps, repeats and options, as a measure of how much there is to read.
uint32_t recipe_length(const recipe* r);
// The index of the end of the repeat at `at`.
uint32_t recipe_end_of(const recipe* r, uint32_t at);

// Appends a whole pipeline file, with the settings, plugins and checks of the starting one. Paths
// in it are relative to `folder`, which exists. False after reporting text that YAML cannot hold.
bool recipe_write(const search_space* space, const recipe* r, const char* folder, text* out,
                  diag_sink* sink);

typedef enum edit_kind {
  EDIT_MOVE,
  EDIT_INSERT,
  EDIT_REMOVE,  // a pass, or a repeat but not what it holds
  EDIT_WRAP,
  EDIT_ROUNDS,  // a repeat's `max` or `while`
  EDIT_OPTION,
} edit_kind;

// It names items by id, so it still applies after other edits.
typedef struct edit {
  edit_kind kind;
  uint32_t subject;
  uint32_t before;  // where a step goes or a new repeat ends; 0 for the recipe's end
  uint32_t option;
  const char* spelling;  // the option's new value; NULL for its default
  item made;             // the new item, or what the subject becomes
} edit;

// Draws a random edit. False if the kind of edit that it drew has no place in this recipe.
bool edit_propose(edit* e, search_space* space, arena* a, const recipe* r, uint64_t* random);
// The edit that moves the first step of one pass to just before the last step of another. False if
// neither of them is free to move.
bool edit_reorder(edit* e, const recipe* r, const char* first, const char* second);
// False, with the recipe as it was, if the edit does not apply.
bool edit_apply(const edit* e, arena* a, recipe* r);

#endif
