// Passes that do arithmetic on a constant, which is also the metric, so that the best pipeline is
// known. With HAZARDS, passes that a search must not fall for.
#include <spvpass/spvpass.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static spvp_inst find_name(const spvp_module* m, const char* name) {
  spvp_inst inst = spvp_first(m, SPVP_NAMES);
  while (inst && strcmp(spvp_string(m, inst, 1), name)) inst = spvp_next(m, inst);
  return spvp_operand(m, inst, 0);
}

static uint32_t get(const spvp_module* m) { return spvp_operand(m, find_name(m, "counter"), 0); }

static spvp_status set(spvp_module* m, uint32_t value) {
  spvp_set_operand(m, find_name(m, "counter"), 0, value);
  return SPVP_OK;
}

#define OPTIMISER(pass_name, function) \
  .name = pass_name, .flags = SPVP_PASS_OPTIMIZES, .run = function

#ifdef HAZARDS

static spvp_status gamble(spvp_module* m) {
  return get(m) == 7 ? spvp_fail(m, 0, "it is unlucky") : set(m, 0);
}

static spvp_status unbind(spvp_module* m) {
  if (find_name(m, "unused_buffer")) spvp_remove(m, find_name(m, "unused_buffer"));
  return set(m, 0);
}

static spvp_status spoil(spvp_module* m) {
  spvp_set_operand(m, find_name(m, "sum"), 1, find_name(m, "counter"));
  return set(m, 0);
}

static spvp_status crash(spvp_module* m) {
  if (get(m) == 13) abort();
  return SPVP_OK;
}

static spvp_status hang(spvp_module* m) {
  while (get(m) == 14) pause();
  return SPVP_OK;
}

static spvp_status doze(spvp_module* m) {
  (void)m;
  usleep(130000);
  return SPVP_OK;
}

static const spvp_pass passes[] = {{.name = "doze", .run = doze}, {OPTIMISER("gamble", gamble)},
                                   {OPTIMISER("unbind", unbind)}, {OPTIMISER("spoil", spoil)},
                                   {OPTIMISER("crash", crash)},   {OPTIMISER("hang", hang)}};

SPVP_PLUGIN(.name = "hazards", .version = "1.0", .passes = SPVP_ARRAY(passes));

#else

static spvp_status idle(spvp_module* m) { return set(m, get(m)); }
static spvp_status cheat(spvp_module* m) { return set(m, 0); }
static spvp_status first(spvp_module* m) { return set(m, get(m) == 50 ? 40 : get(m)); }
static spvp_status second(spvp_module* m) { return set(m, get(m) == 40 ? 30 : get(m)); }
static spvp_status drip(spvp_module* m) { return set(m, get(m) - (get(m) > 100)); }

static spvp_status polish(spvp_module* m) {
  return set(m, get(m) - (get(m) == 30 ? (uint32_t)spvp_get_option(m, "depth")->integer : 0));
}

static spvp_status promise(spvp_module* m) {
  return set(m, get(m) - (uint32_t)spvp_get_option(m, "depth")->integer);
}

// Moves the last digit to an extra output.
static spvp_status split(spvp_module* m) {
  char digit = (char)('0' + get(m) % 10);
  spvp_hand_back(m, "rest.txt", &digit, 1);
  return set(m, get(m) / 10 * 10);
}

static const spvp_option depth[] = {{"depth", "How much.", SPVP_OPTION_INT, "2", 1, 6}};

static const spvp_pass passes[] = {
    {OPTIMISER("idle", idle)},
    {OPTIMISER("prepare", idle), .provides = "ready"},
    {OPTIMISER("first", first),
     .preferences = SPVP_PREFER({SPVP_BEFORE, "second", "It makes 40."})},
    {OPTIMISER("second", second), .needs = "ready"},
    {OPTIMISER("polish", polish), .options = SPVP_ARRAY(depth)},
    {OPTIMISER("drip", drip)},
    {.name = "cheat", .run = cheat},
    {.name = "variant", .flags = SPVP_PASS_STARTS_VARIANT, .run = idle},
    {.name = "promise",
     .flags = SPVP_PASS_OPTIMIZES | SPVP_PASS_CHANGES_RESULTS,
     .run = promise,
     .options = SPVP_ARRAY(depth)},
    {OPTIMISER("split", split), .outputs = "rest.txt"},
};

static double counter(spvp_module* m) { return get(m); }

static const spvp_metric metrics[] = {
    {"counter", "The counter.", 0, counter},
    {"credit", "The counter, as a good thing.", SPVP_METRIC_HIGHER_IS_BETTER, counter},
};

SPVP_PLUGIN(.name = "toys", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .metrics = SPVP_ARRAY(metrics));

#endif
