// Stands in for libFuzzer in ordinary builds: gives a target each file that is named.
#include <stdio.h>

#include "core/host/support/file.h"
#include "tests/libfuzzer/target.h"

int main(int argc, char** argv) {
  LLVMFuzzerInitialize(&argc, &argv);
  heap h = {0};
  file_contents file;
  int at = 1;
  for (; at < argc && file_read(&h, argv[at], &file, &(diag_sink){0}); at++) {
    (void)fprintf(stderr, "%s\n", argv[at]);
    LLVMFuzzerTestOneInput((const uint8_t*)file.bytes, file.size);
  }
  heap_release(&h);
  return argc == 1 || at < argc;
}
