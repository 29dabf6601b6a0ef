// The program in which the layer runs a pipeline, so that a pass that crashes or hangs does not
// take the Vulkan program with it. Its arguments are the pipeline, the folder that relative paths
// start from, and the time limit in seconds.
#include <spvpass/embed.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"

static void forward(void* channel, const spvp_diagnostic* diagnostic) {
  static const char* const severities[] = {"error", "warning", "note"};
  char place[SYSTEM_PATH_SIZE] = "", text[4 * SYSTEM_PATH_SIZE];
  if (diagnostic->file) {
    snprintf(place, sizeof place, "%s:%u:%u: ", diagnostic->file, diagnostic->line,
             diagnostic->column);
  }
  snprintf(text, sizeof text, "%s%s: %s", place, severities[diagnostic->severity],
           diagnostic->message);
  message_send(channel, MESSAGE_TEXT, text, strlen(text));
}

static void answer(system_channel* channel, spvp_outcome outcome, const spvp_output* output) {
  static const spvp_diagnostic no_memory = {.message = "out of memory.", .severity = SPVP_ERROR};
  if (outcome == SPVP_OUTCOME_OUT_OF_MEMORY) forward(channel, &no_memory);
  message_send(channel, outcome == SPVP_OUTCOME_DONE ? MESSAGE_MODULE : MESSAGE_FAILURE,
               output->words, output->word_count * sizeof *output->words);
}

// The Vulkan program still describes the original shader to the driver, with its layouts, its
// other stages and its specialisation constants. A pass that changed any of them would draw a
// wrong picture, so the pipeline is included in one that preserves them.
static spvp_outcome load(const char* name, system_channel* channel, spvp_pipeline** pipeline) {
  char yaml[4 * SYSTEM_PATH_SIZE + 128] =
      "preserve: [bindings, interface, spec-constants, layout]\npasses: [include: \"";
  char* end = strchr(yaml, '\0');
  for (size_t i = 0; name[i] && i < SYSTEM_PATH_SIZE; i++) {
    unsigned char c = (unsigned char)name[i];
    end += snprintf(end, 5, c < ' ' || strchr("\"\\\x7f", c) ? "\\x%02x" : "%c", c);
  }
  end += snprintf(end, 3, "\"]");
  spvp_load_options options = {.size = sizeof options,
                               .report = forward,
                               .user = channel,
                               .plugin_path = getenv("SPVPASS_PLUGIN_PATH")};
  return spvp_pipeline_load_text(yaml, (size_t)(end - yaml), &options, pipeline);
}

static void serve(const spvp_pipeline* pipeline, system_channel* channel, unsigned seconds) {
  spvp_run_options options = {.size = sizeof options, .report = forward, .user = channel};
  for (message request; message_receive(channel, &request); free(request.bytes)) {
    spvp_output output;
    system_limit_time(seconds);
    spvp_outcome outcome =
        spvp_pipeline_run(pipeline, request.bytes, request.size, &options, &output);
    system_limit_time(0);
    answer(channel, outcome, &output);
    spvp_output_free(&output);
  }
}

int main(int count, char** arguments) {
  if (count != 4) {
    fputs("This program is started by the Vulkan layer VK_LAYER_SPVPASS_pipeline.\n", stderr);
    return 2;
  }
  if (!system_enter_folder(arguments[2])) {
    perror(arguments[2]);
    return 1;
  }
  system_channel channel = system_channel_to_parent();
  unsigned seconds = (unsigned)strtoul(arguments[3], NULL, 10);
  spvp_pipeline* pipeline;
  system_limit_time(seconds);
  spvp_outcome outcome = load(arguments[1], &channel, &pipeline);
  system_limit_time(0);
  answer(&channel, outcome, &(spvp_output){0});
  if (outcome == SPVP_OUTCOME_DONE) serve(pipeline, &channel, seconds);
  // Unloading runs the plugins' code too, and the layer waits for this process to end.
  system_limit_time(seconds);
  spvp_pipeline_free(pipeline);
  return 0;
}
