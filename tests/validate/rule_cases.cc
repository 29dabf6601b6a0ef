#include "tests/validate/rule_cases.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <stdexcept>

#include "tests/corpus/flags.h"

namespace validation {
namespace {

using Lines = std::vector<std::string>;

struct Record {
  std::string place, title;
  Lines lines;
};

bool TakePrefix(const std::string& line, const std::string& prefix, std::string* rest) {
  if (line.compare(0, prefix.size(), prefix) != 0) return false;
  *rest = line.substr(prefix.size());
  return true;
}

std::vector<Record> ReadRecords(const std::filesystem::path& path) {
  std::vector<Record> records;
  std::ifstream file(path);
  int number = 0;
  for (std::string line, title; number++, std::getline(file, line);) {
    if (TakePrefix(line, "== ", &title)) {
      records.push_back({path.filename().string() + ":" + std::to_string(number), title, {}});
    } else if (!records.empty() && !line.empty()) {
      records.back().lines.push_back(line);
    }
  }
  return records;
}

// "@name text" as its name and text.
std::pair<std::string, std::string> SplitHole(const std::string& line) {
  size_t space = std::min(line.find(' '), line.size());
  return {line.substr(0, space), line.substr(space)};
}

// Returns the lines that are no comments.
Lines ApplySettings(const Record& record, RuleCase* c) {
  Lines rest;
  bool has_verdict = c->is_module;
  for (const std::string& line : record.lines) {
    std::string value;
    if (TakePrefix(line, "; env: ", &value)) c->target.env = value;
    if (TakePrefix(line, "; flags: ", &value)) c->target.flags = corpus::Split(value, ' ');
    if (TakePrefix(line, "; error: ", &value)) c->errors.push_back(value);
    c->peer_differs |= TakePrefix(line, "; peer differs: ", &value);
    has_verdict |= line == "; valid";
    if (line[0] != ';') rest.push_back(line);
  }
  if (has_verdict != c->errors.empty()) {
    throw std::runtime_error(c->name + ": give either '; valid' or '; error: TEXT'");
  }
  return rest;
}

std::string Fill(const Lines& module, const Lines& fillings, const std::string& name) {
  std::map<std::string, std::string> holes;
  std::string current;
  for (const std::string& line : fillings) {
    if (line[0] == '@') current = SplitHole(line).first;
    holes[current] += (line[0] == '@' ? SplitHole(line).second : line) + "\n";
  }
  std::string text;
  for (const std::string& line : module) {
    auto [hole, fallback] = line[0] == '@' ? SplitHole(line) : std::pair{std::string("-"), line};
    auto given = holes.extract(hole);
    text += given ? given.mapped() : fallback + "\n";
  }
  if (!holes.empty()) throw std::runtime_error(name + ": no hole '" + holes.begin()->first + "'");
  return text;
}

}  // namespace

std::vector<RuleCase> ReadRuleCases(const std::string& folder) {
  std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
  std::vector<RuleCase> cases;
  for (const std::filesystem::path& path : paths) {
    Lines module;
    corpus::Target target;
    for (const Record& record : ReadRecords(path)) {
      RuleCase c;
      c.name = record.place + " " + record.title;
      c.is_module = record.title == "module";
      if (!c.is_module) c.target = target;
      Lines lines = ApplySettings(record, &c);
      if (c.is_module) {
        module = std::move(lines);
        lines.clear();
        target = c.target;
      }
      c.text = Fill(module, lines, c.name);
      cases.push_back(std::move(c));
    }
  }
  return cases;
}

}  // namespace validation
