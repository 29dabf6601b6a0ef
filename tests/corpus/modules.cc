// The manifest is a TSV file with a header row. Only `path` is required, and `-` is no value.
#include "tests/corpus/modules.h"

#include <spirv/unified1/spirv.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include "tests/corpus/peer.h"

namespace corpus {
namespace {

namespace fs = std::filesystem;
using Row = std::map<std::string, std::string>;

std::map<std::string, Row> ReadManifest(const Selection& selection) {
  std::string path = selection.manifest;
  if (path.empty()) {
    path = selection.folder + "/MANIFEST.tsv";
    if (!fs::exists(path)) return {};
  }
  std::map<std::string, Row> rows;
  std::vector<std::string> lines = Split(ReadFile(path), '\n');
  for (size_t i = 1; i < lines.size(); i++) {
    Row row;
    std::istringstream cells(lines[i]);
    for (const std::string& column : Split(lines[0], '\t')) {
      std::string cell;
      if (getline(cells, cell, '\t') && !cell.empty() && cell != "-") row[column] = cell;
    }
    if (!row.count("path")) throw std::runtime_error(path + " has a row without a path");
    rows[row["path"]] = row;
  }
  return rows;
}

void Describe(Module& module, Row& row) {
  if (row.count("target_env")) module.target.env = row["target_env"];
  module.target.flags = Split(row["val_flags"], ' ');
  if (row.count("valid")) module.valid = row["valid"] == "yes";
  module.peer_instructions = strtoull(row["opt_O_insts"].c_str(), nullptr, 10);
  module.peer_bytes = strtoull(row["opt_Os_bytes"].c_str(), nullptr, 10);
}

}  // namespace

std::vector<Flag> Selection::Flags() {
  return {
      {"--manifest", &manifest, "FILE: the manifest (default: MANIFEST.tsv in the folder)"},
      {"--target-env", &env, "ENV: for modules that the manifest lacks (default: spv1.6)"},
      {"--filter", &filter, "TEXT: only modules whose name contains it"},
      {"--sample", &sample, "N: only that many modules, chosen by the seed"},
      {"--seed", &seed, "N: for every random choice (default: 1)"},
  };
}

std::vector<Module> ListModules(const Selection& selection) {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(selection.folder)) {
    fs::path name = entry.path().lexically_relative(selection.folder);
    bool is_module = name.extension() == ".spv" || name.extension() == ".spvasm";
    if (is_module && name.string().find(selection.filter) != std::string::npos) {
      names.push_back(name);
    }
  }
  if (names.empty()) throw std::runtime_error("no module is selected in " + selection.folder);
  std::sort(names.begin(), names.end());
  if (selection.sample) {
    std::vector<std::string> chosen;
    std::sample(names.begin(), names.end(), back_inserter(chosen), selection.sample,
                std::mt19937(selection.seed));
    names = chosen;
  }
  std::map<std::string, Row> manifest = ReadManifest(selection);
  std::vector<Module> modules;
  for (const std::string& name : names) {
    modules.push_back({name, selection.folder + "/" + name, {selection.env, {}}, std::nullopt});
    Describe(modules.back(), manifest[name]);
  }
  return modules;
}

std::string ReadFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

Words LoadWords(const Module& module) {
  std::string bytes = ReadFile(module.path);
  Words words;
  if (fs::path(module.path).extension() == ".spvasm") {
    return Peer(module.target).Assemble(bytes, &words) ? words : Words();
  }
  if (bytes.empty() || bytes.size() % sizeof(uint32_t)) return words;
  words.resize(bytes.size() / sizeof(uint32_t));
  memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == __builtin_bswap32(SpvMagicNumber)) {
    for (uint32_t& word : words) word = __builtin_bswap32(word);
  }
  return words;
}

}  // namespace corpus
