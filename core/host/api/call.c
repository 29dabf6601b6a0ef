// Passes diagnostics to the caller, and keeps the caller's state and the library's apart.
#include "core/host/api/call.h"

#include <string.h>

#include "core/host/platform/strings.h"
#include "core/host/support/vec.h"
#include "core/host/support/version.h"

// Far more than any version's, so that a size that was never set is not trusted.
enum { MAX_OPTIONS_SIZE = 1024 };

_Static_assert((int)DIAG_ERROR == SPVP_ERROR && (int)DIAG_WARNING == SPVP_WARNING &&
                   (int)DIAG_NOTE == SPVP_NOTE,
               "severities are passed on as they are");

const char* spvp_library_version(void) { return SPVPASS_VERSION; }

static uint32_t stated_size(const void* options) { return *(const uint32_t*)options; }

static bool is_plausible(uint32_t size, const options_layout* layout) {
  return size >= layout->first_size && size <= MAX_OPTIONS_SIZE && size % sizeof(void*) == 0;
}

bool call_read_options(void* ours, const options_layout* layout, const void* theirs) {
  if (!theirs) return true;
  uint32_t size = stated_size(theirs);
  // With a bad size the callback is still read, as it is the only way to say so.
  bool is_sized = is_plausible(size, layout);
  size_t readable = is_sized ? size : layout->first_size;
  memcpy(ours, theirs, readable < layout->size ? readable : layout->size);
  if (!is_sized) return false;
  for (size_t i = layout->size; i < size; i++) {
    if (((const char*)theirs)[i]) return false;
  }
  return true;
}

void call_refuse_options(api_call* call, const options_layout* layout, const void* theirs) {
  uint32_t size = stated_size(theirs);
  if (!is_plausible(size, layout)) {
    diag_error(&call->sink, "The `size` of the options is %u. Set it to sizeof(%s).", size,
               layout->type);
    return;
  }
  diag_error(&call->sink,
             "The options need a newer library: they use %u bytes of %s, and spvpass %s knows %zu.",
             size, layout->type, SPVPASS_VERSION, layout->size);
}

static void pass_on(void* user, const diagnostic* d) {
  const api_call* call = user;
  if (!call->report || call->was_cancelled) return;
  call->report(call->user, &(spvp_diagnostic){d->message, d->place.file, d->place.line,
                                              d->place.column, (spvp_severity)d->severity});
}

// Engines flush denormals, change the rounding and trap exceptions. Folding must see none of that.
void call_begin(api_call* call, spvp_diagnostic_callback* report, void* user) {
  *call = (api_call){.sink = {.report = pass_on, .user = call}, .report = report, .user = user};
  fegetenv(&call->callers_floats);
  fesetenv(FE_DFL_ENV);
}

spvp_outcome call_end(api_call* call, bool succeeded, bool lacked_memory) {
  fesetenv(&call->callers_floats);
  if (succeeded) return SPVP_OUTCOME_DONE;
  if (call->was_cancelled) return SPVP_OUTCOME_CANCELLED;
  return lacked_memory ? SPVP_OUTCOME_OUT_OF_MEMORY : SPVP_OUTCOME_FAILED;
}

bool call_accepts_allocator(api_call* call, spvp_allocator allocator) {
  if (!allocator.reallocate == !allocator.release) return true;
  diag_error(&call->sink, "The allocator needs both `reallocate` and `release`, or neither.");
  return false;
}

static pipeline_override split_pair(arena* a, pipeline_override_kind kind, const char* pair) {
  size_t length = strcspn(pair, "=");
  return (pipeline_override){kind, arena_string(a, pair, length),
                             pair[length] ? pair + length + 1 : "1"};
}

void call_read_overrides(api_call* call, arena* a, const char* const* defines,
                         const char* const* options, pipeline_config* config) {
  VEC(pipeline_override) all = {0};
  for (; defines && *defines; defines++)
    vec_push(a->heap, &all, split_pair(a, OVERRIDE_DEFINE, *defines));
  for (; options && *options; options++) {
    vec_push(a->heap, &all, split_pair(a, OVERRIDE_OPTION, *options));
    if (strchr(*options, '=') && strchr(vec_last(&all).name, '.')) continue;
    diag_error(&call->sink, "Expected PASS.KEY=VALUE for an option, but found '%s'.", *options);
    heap_abandon(a->heap);
  }
  config->overrides = all.items;
  config->override_count = all.count;
}

size_t call_trim_terminator(const void* bytes, size_t size) {
  return size && os_bounded_length(bytes, size) == size - 1 ? size - 1 : size;
}
