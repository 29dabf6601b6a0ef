// Uses the interface that AddressSanitizer and ThreadSanitizer share.
#include "core/host/platform/sanitizer.h"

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

bool os_has_sanitizer(void) { return IS_SANITIZED; }

void os_stop_in_sanitizer(const char* heading, const char* detail) {
#if IS_SANITIZED
  __sanitizer_report_error_summary(heading);
  __sanitizer_report_error_summary(detail);
  __sanitizer_print_stack_trace();
  __builtin_trap();
#else
  (void)heading;
  (void)detail;
#endif
}
