// What an engine does: loads a pipeline once, parses a shader once, and makes a variant of it for
// each value of SpecId 0. Usage: engine SHADER
#include <spvpass/embed.h>
#include <stdio.h>

enum { VARIANTS = 3 };

static void report(void* user, const spvp_diagnostic* diagnostic) {
  (void)user;
  fprintf(stderr, "%s\n", diagnostic->message);
}

// Any number of threads may do this at once.
static bool make_variant(const spvp_shader* shader, uint32_t quality) {
  spvp_spec_value values[] = {{.id = 0, .bits = quality}};
  spvp_run_options options = {.size = sizeof options,
                              .spec_value_count = 1,
                              .spec_values = values,
                              .report = report,
                              .memory_budget = 64 << 20};
  spvp_output output;
  if (spvp_shader_run(shader, &options, &output) != SPVP_OUTCOME_DONE) return false;
  printf("quality %u: %zu words\n", quality, output.word_count);
  spvp_output_free(&output);
  return true;
}

int main(int count, char** arguments) {
  static char bytes[1 << 22];
  FILE* file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  if (!file) {
    fputs("Name a shader that can be read.\n", stderr);
    return 2;
  }
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  spvp_load_options loading = {.size = sizeof loading, .report = report};
#ifdef ENGINE_STATIC
  loading.linked = &spvp_shipped;  // from libspvpass-plugins.a, so that no file is needed
#endif
  spvp_run_options parsing = {.size = sizeof parsing, .report = report};
  spvp_pipeline* pipeline = NULL;
  spvp_shader* shader = NULL;
  bool works = spvp_pipeline_load("specialize", &loading, &pipeline) == SPVP_OUTCOME_DONE &&
               spvp_shader_parse(pipeline, bytes, size, &parsing, &shader) == SPVP_OUTCOME_DONE;
  for (uint32_t quality = 0; works && quality < VARIANTS; quality++) {
    works = make_variant(shader, quality);
  }
  spvp_shader_free(shader);
  spvp_pipeline_free(pipeline);
  return works ? 0 : 1;
}
