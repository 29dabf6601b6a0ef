// What happens when an assertion fails.
#include "core/host/support/assertion.h"

#include "core/host/platform/sanitizer.h"

bool assertions_are_on(const heap* h) { return h->assertion_sink || os_has_sanitizer(); }

void assertion_failed(heap* h, const char* invariant, const char* file, int line) {
  if (!h->assertion_sink) {
    os_stop_in_sanitizer("Internal error: this assertion of spvpass failed:", invariant);
    return;
  }
  // Later failures usually follow from the first, and the sink may itself use this heap.
  if (h->has_failed_assertion) return;
  h->has_failed_assertion = true;
  diag_error(h->assertion_sink,
             "Internal error: it should hold that %s (%s:%d). This is a bug in spvpass.", invariant,
             file, line);
}
