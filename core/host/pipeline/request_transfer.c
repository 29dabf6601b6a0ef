// Writes what a load was asked for to an archive, or reads it back.
#include "core/host/pipeline/loading.h"
#include "core/host/pipeline/pack.h"

void transfer_source(archive* ar, pipeline_source* source) {
  archive_string(ar, &source->name);
  archive_string(ar, &source->path);
  archive_block(ar, &source->yaml, &source->size);
  pipeline_entry* entries =
      archive_array(ar, source->entries, &source->entry_count, sizeof *entries);
  source->entries = entries;
  for (uint32_t i = 0; i < source->entry_count; i++) {
    archive_string(ar, &entries[i].name);
    ARCHIVE_VALUE(ar, entries[i].is_include);
    archive_string(ar, &entries[i].argument);
  }
}

void pipeline_config_transfer(archive* ar, pipeline_config* config) {
  archive_string(ar, &config->installation);
  archive_string(ar, &config->plugin_path);
  ARCHIVE_VALUE(ar, config->allow_unused_options);
  ARCHIVE_VALUE(ar, config->shares_defines);
  ARCHIVE_VALUE(ar, config->installed_only);
  ARCHIVE_VALUE(ar, config->keeps_plugins_loaded);
  pipeline_override* overrides =
      archive_array(ar, config->overrides, &config->override_count, sizeof *overrides);
  config->overrides = overrides;
  for (uint32_t i = 0; i < config->override_count; i++) {
    ARCHIVE_VALUE(ar, overrides[i].kind);
    archive_string(ar, &overrides[i].name);
    archive_string(ar, &overrides[i].value);
  }
  const char** plugins = archive_array(ar, config->plugins, &config->plugin_count, sizeof *plugins);
  config->plugins = plugins;
  for (uint32_t i = 0; i < config->plugin_count; i++) archive_string(ar, &plugins[i]);
}
