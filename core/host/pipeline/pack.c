// A packed pipeline is a digest of its plugins' versions, followed by the log of its load.
#include "core/host/pipeline/pack.h"

#include "core/host/pipeline/loading.h"
#include "core/host/support/digest.h"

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

static uint64_t digest_of_plugin_files(const pipeline* p) {
  uint64_t digest = 0;
  for (uint32_t i = 0; i < p->plugins.members.count; i++) {
    os_status file;
    os_read_status(p->plugins.members.items[i]->path, &file);
    digest = digest_mix(digest_mix(digest_mix(digest, file.inode), file.modified), file.size);
  }
  return digest;
}

packed_pipeline pipeline_pack(const pipeline* p, heap* h) {
  archive ar = archive_writer(h);
  uint64_t plugins = digest_of_plugin_files(p);
  ARCHIVE_VALUE(&ar, plugins);
  archive_bytes(&ar, p->log.packed.bytes, p->log.packed.length);
  return (packed_pipeline){ar.packed.bytes, ar.packed.length};
}

pipeline* pipeline_unpack(packed_pipeline packed, arena* a, diag_sink* sink) {
  archive ar = archive_reader(packed.bytes, packed.size, a, sink);
  uint64_t plugins = 0;
  pipeline_source source = {0};
  pipeline_config config = {0};
  ARCHIVE_VALUE(&ar, plugins);
  transfer_source(&ar, &source);
  pipeline_config_transfer(&ar, &config);
  pipeline* p = ar.has_failed ? NULL : load_source(source, &config, &ar, sink);
  if (!p || digest_of_plugin_files(p) == plugins) return p;
  diag_error(sink, "A plugin's file has changed during the run. Run the command again.");
  pipeline_free(p);
  return NULL;
}

void pipeline_transfer(archive* ar, const pipeline** p) {
  packed_pipeline packed =
      ar->is_reading ? (packed_pipeline){0} : pipeline_pack(*p, ar->packed.heap);
  archive_block(ar, &packed.bytes, &packed.size);
  if (!ar->is_reading) {
    heap_free(ar->packed.heap, (void*)packed.bytes);
    return;
  }
  *p = ar->has_failed ? NULL : pipeline_unpack(packed, ar->arena, ar->sink);
  ar->has_failed = !*p;
}
