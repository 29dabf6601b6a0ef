// A plugin's metric travels as its name and the path of its plugin.
#include "core/cli/metrics/transfer.h"

static const plugin_export* load_metric(archive* ar, const char* path, const char* name) {
  plugin_set* set = ARENA_NEW(ar->arena, plugin_set, 1);
  plugin_set_open(set, ar->arena, NULL, NULL, ar->sink);
  set->stays_loaded = true;
  if (!plugin_set_add_file(set, path, (diag_place){0})) return NULL;
  return plugin_set_require(set, EXPORT_METRIC, name, (diag_place){0});
}

void metric_transfer(archive* ar, metric* m) {
  archive_string(ar, &m->name);
  ARCHIVE_VALUE(ar, m->higher_is_better);
  ARCHIVE_VALUE(ar, m->which);
  archive_string(ar, &m->action.name);
  archive_string(ar, &m->action.plugin);
  archive_string(ar, &m->action.role);
  const char* path = m->source ? m->source->plugin->path : NULL;
  archive_string(ar, &path);
  if (ar->is_reading && path) m->source = load_metric(ar, path, m->name);
}
