// A plugin travels as its path, and its metric as a name.
#include "core/cli/metrics/transfer.h"

void metric_plugin_transfer(archive* ar, const plugin** p) {
  const char* path = *p ? (*p)->path : NULL;
  archive_string(ar, &path);
  if (!ar->is_reading || !path) return;
  plugin_set* set = ARENA_NEW(ar->arena, plugin_set, 1);
  plugin_set_open(set, ar->arena, NULL, NULL, ar->sink);
  set->stays_loaded = true;
  *p = plugin_set_add_file(set, path, (diag_place){0});
}

void metric_transfer(archive* ar, metric* m) {
  archive_string(ar, &m->name);
  ARCHIVE_VALUE(ar, m->higher_is_better);
  ARCHIVE_VALUE(ar, m->is_skipped);
  ARCHIVE_VALUE(ar, m->origin);
  const plugin* owner = m->source ? m->source->plugin : NULL;
  const char* own_name = m->source ? m->source->own_name : NULL;
  metric_plugin_transfer(ar, &owner);
  archive_string(ar, &own_name);
  if (!ar->is_reading || !owner) return;
  m->source = plugin_export_named(owner, EXPORT_METRIC, own_name);
  if (!m->source)
    archive_fail(ar, "The plugin '%s' has lost its metric '%s'.", owner->name, own_name);
}
