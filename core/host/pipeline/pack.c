// A packed pipeline is a digest of its plugins' versions, followed by the log of its load.
#include "core/host/pipeline/pack.h"

#include "core/host/pipeline/loading.h"
#include "core/host/support/digest.h"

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
