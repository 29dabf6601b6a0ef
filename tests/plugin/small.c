// A plugin of one pass, whose name and ABI version the build chooses.
#include <spvpass/spvpass.h>

static spvp_status run(spvp_module* m) {
  (void)m;
  return SPVP_OK;
}

#define QUOTE_(word) #word
#define QUOTE(word) QUOTE_(word)

#ifndef PASS
#define PASS solo
#endif

#ifdef FUTURE
#undef SPVP_ABI_VERSION
#define SPVP_ABI_VERSION 77
#endif

static const spvp_pass passes[] = {{.name = QUOTE(PASS), .run = run}};

SPVP_PLUGIN(.name = "small", .passes = SPVP_ARRAY(passes));
