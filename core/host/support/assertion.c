// What happens when an assertion fails.
#include "core/host/support/assertion.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define IS_SANITIZED 0
#endif

#if IS_SANITIZED
#include <sanitizer/common_interface_defs.h>
#endif

bool assertions_are_on(const heap* h) { return IS_SANITIZED || h->assertion_sink; }

void assertion_failed(heap* h, const char* invariant, const char* file, int line) {
  if (h->assertion_sink) {
    // Later failures usually follow from the first, and the sink may itself use this heap.
    if (h->has_failed_assertion) return;
    h->has_failed_assertion = true;
    diag_error(h->assertion_sink,
               "Internal error: it should hold that %s (%s:%d). This is a bug in spvpass.",
               invariant, file, line);
    return;
  }
#if IS_SANITIZED
  __sanitizer_report_error_summary("Internal error: this assertion of spvpass failed:");
  __sanitizer_report_error_summary(invariant);
  __sanitizer_print_stack_trace();
  __builtin_trap();
#endif
}
