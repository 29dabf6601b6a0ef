// Turns flags into the options of fuzz steps, and an operand into a record.
#include "core/cli/commands/fuzzing.h"

#include "core/host/pipeline/record_file.h"
#include "core/host/support/encoding.h"

bool cli_request_fuzz_step(cli* c, pipeline_request* request) {
  static const char* const options[][2] = {{"seed", "fuzz.seed"},
                                           {"transformations", "fuzz.count"},
                                           {"donors", "fuzz.donors"},
                                           {"only", "fuzz.only"}};
  uint32_t number = 0;
  if (!cli_number(c, "seed", 0, UINT32_MAX, &number) ||
      !cli_number(c, "transformations", 0, 1000000, &number)) {
    return false;
  }
  for (size_t i = 0; i < COUNT_OF(options); i++) {
    pipeline_override o = {OVERRIDE_OPTION, options[i][1], cli_value(c, options[i][0])};
    if (o.value) vec_push(c->heap, &request->overrides, o);
  }
  return true;
}

int cli_with_record(cli* c, pipeline_user* use) {
  pipeline_request request = {0};
  if (!cli_request_add_all(c, &request)) return CLI_USAGE;
  const char* path = c->operands.items[1];
  file_contents record;
  if (!file_read_text(c->heap, path, RECORD_MAX_BYTES, &record, c->sink)) {
    diag_report(c->sink, DIAG_NOTE, (diag_place){0}, "The module comes first, then the record.");
    return CLI_FAILED;
  }
  vec_push(c->heap, &request.overrides, (pipeline_override){OVERRIDE_RECORD, path, record.bytes});
  return cli_with_request(c, &request, use);
}
