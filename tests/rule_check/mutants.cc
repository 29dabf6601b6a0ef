// Measures how many wrong rules the tests of `spvpass rules check` refute. It changes one opcode,
// constant or flag of a rule at random, and asks Z3 whether the mutant is really wrong.
//
// Usage: mutants SEED COUNT SCRATCH_FOLDER FILE...
//
// It fails if the thorough test refutes under 99% of those, or if Z3 and a test contradict each
// other.
#include <cstdio>
#include <cstring>
#include <fstream>
#include <regex>
#include <set>
#include <string>
#include <vector>

extern "C" {
#include "core/cli/rules/prove.h"
#include "core/host/platform/process/helper.h"
#include "core/host/rules/reader.h"
#include "core/host/support/random.h"
}

namespace {

using Strings = std::vector<std::string>;

// Each rule of the file, on one line and without comments.
void ReadRules(const char* path, Strings& rules) {
  std::ifstream in(path);
  for (std::string line; std::getline(in, line);) {
    line = line.substr(0, line.find_first_of("#;"));
    if (!line.rfind("rule ", 0) || !line.rfind("lower ", 0)) {
      rules.push_back(line);
    } else if (!rules.empty() && !line.rfind(' ', 0)) {
      rules.back() += line;
    }
  }
}

class Mutator {
 public:
  explicit Mutator(uint64_t seed) : state_(seed) {}

  // Returns "" if the rule has no word of the kind that it drew.
  std::string Mutate(std::string rule) {
    static const std::regex kinds[] = {
        std::regex(R"([(|]([A-Z][a-zA-Z0-9]+)\b)"),
        std::regex(R"([ |](-?[0-9][0-9.]*|true|false|INT_MIN|INT_MAX)\b)"),
        std::regex(R"( (NotNaN|NotInf|NSZ|Allow\w+)\b)"),
    };
    uint32_t kind = random_below(&state_, std::size(kinds));
    std::vector<std::smatch> words(std::sregex_iterator(rule.begin(), rule.end(), kinds[kind]), {});
    if (words.empty()) return "";
    std::smatch word = Pick(words);
    std::string other = kind == 0 ? OtherOperation(word[1]) : kind == 1 ? OtherConstant() : "";
    if (other == word[1]) return "";
    rule.replace(word.position(1), word.length(1), other);
    return std::regex_replace(rule, std::regex(" +needs *$"), "");
  }

  template <typename T>
  T Pick(const std::vector<T>& items) {
    return items[random_below(&state_, items.size())];
  }

 private:
  std::string OtherOperation(const std::string& name) {
    const rule_operation* own = rules_find_operation(name.c_str());
    Strings alike = {name};
    for (const rule_operation* o = rules_operations;
         own && o < rules_operations + rules_operation_count; o++) {
      if (std::strlen(o->signature) == std::strlen(own->signature) && o->types & own->types) {
        alike.push_back(o->name);
      }
    }
    return Pick(alike);
  }

  std::string OtherConstant() {
    return Pick(Strings{"0", "1", "-1", "2", "7", "31", "33", "255", "INT_MIN", "INT_MAX", "true",
                        "false", "-0.0", "0.5", "1.001"});
  }

  uint64_t state_;
};

struct Verdicts {
  std::string original, mutant;
  const char* folder;
  heap memory = {};
  bool is_read = false, quick = false, thorough = false;
  bool z3_refutes = false, z3_proves = false, is_contradiction = false;
};

void Print(void*, const diagnostic* d) { std::fprintf(stderr, "%s\n", d->message); }

bool Parse(arena* a, const std::string& rule, rule_files* files) {
  std::string bytes = "version 1\n" + rule + "\n";
  rule_text text = {"mutant", bytes.data(), bytes.size()};
  diag_sink silent = {};
  return rules_read(a, &text, 1, nullptr, &silent, files);
}

bool HaveSameWords(const rule_files& a, const rule_files& b, uint32_t index) {
  const spvp_rule &x = a.set.rules[index], &y = b.set.rules[index];
  for (uint32_t i = 0; i < x.node_count && x.node_count == y.node_count; i++) {
    if (std::strcmp(a.sources[x.first_node + i].word, b.sources[y.first_node + i].word))
      return false;
  }
  return x.node_count == y.node_count && x.needs == y.needs;
}

// A proof over the real numbers says nothing about NaNs, infinities, signed zeros and flags, and no
// proof covers a device's errors.
bool ConcernsZ3(const rule_finding& f) {
  return !f.instance.has_specials && !f.only_lacks_flag && f.values.device == DEVICE_IDEAL;
}

void Judge(void* data) {
  Verdicts& v = *static_cast<Verdicts*>(data);
  arena a = {};
  a.heap = &v.memory;
  rule_files original, mutant;
  v.is_read = Parse(&a, v.original, &original) && Parse(&a, v.mutant, &mutant);
  if (!v.is_read) return;
  // The mutant is the last of the line's alternatives that has changed.
  uint32_t index = mutant.set.rule_count - 1;
  while (index && HaveSameWords(original, mutant, index)) index--;
  spvp_rule_set set = mutant.set;
  set.rules += index;
  set.rule_count = 1;
  diag_sink sink = {Print, nullptr, nullptr, 0};
  solver z3 = {&a, &sink, v.folder, 1};
  rule_proof proof = {};
  if (!rules_prove(&z3, &set, &proof)) heap_abandon(&v.memory);
  v.z3_refutes = rule_is_refuted(&proof.finding);
  v.z3_proves = !std::memcmp(proof.proved_widths, proof.widths, sizeof proof.widths);
  rule_finding f;
  rule_test(&set, set.rules, RULE_QUICK, &f);
  v.quick = rule_is_refuted(&f);
  bool disagrees = v.quick && ConcernsZ3(f);
  rule_test(&set, set.rules, RULE_THOROUGH, &f);
  v.thorough = rule_is_refuted(&f);
  disagrees |= v.thorough && ConcernsZ3(f);
  v.is_contradiction = proof.is_disputed || (v.z3_proves && disagrees);
}

struct Tally {
  unsigned mutants = 0, wrong = 0, quick = 0, thorough = 0, contradictions = 0;
  unsigned undecided = 0, undecided_refuted = 0;

  void Add(const Verdicts& v) {
    const std::string& rule = v.mutant;
    mutants++;
    if (v.is_contradiction) {
      contradictions++;
      std::printf("Z3 and the tests contradict each other: %s\n", rule.c_str());
    }
    if (v.z3_refutes) {
      wrong++;
      quick += v.quick;
      thorough += v.thorough;
      if (!v.thorough) std::printf("The thorough test misses: %s\n", rule.c_str());
      if (!v.quick) std::printf("The quick test misses: %s\n", rule.c_str());
    } else if (!v.z3_proves) {
      undecided++;
      undecided_refuted += v.thorough;
    }
    std::fflush(stdout);
  }

  bool Report() const {
    std::printf(
        "Z3 refutes %u of %u mutants. Of those, the thorough test refutes %u and the quick one "
        "%u.\n",
        wrong, mutants, thorough, quick);
    std::printf("Z3 does not decide %u, of which the thorough test refutes %u.\n", undecided,
                undecided_refuted);
    return wrong && thorough * 100 >= wrong * 99 && !contradictions;
  }
};

}  // namespace

int main(int count, char** words) {
  os_helper_serve(count, words);
  Strings rules;
  for (int i = 4; i < count; i++) ReadRules(words[i], rules);
  if (rules.empty()) {
    std::fprintf(stderr, "Usage: mutants SEED COUNT SCRATCH_FOLDER FILE...\n");
    return 2;
  }
  Mutator mutator(std::stoull(words[1]));
  unsigned long wanted = std::stoul(words[2]);
  std::set<std::string> seen = {""};
  Tally tally;
  // Most draws repeat a mutant or give one whose types do not fit, and a few rules have few
  // mutants.
  for (unsigned long draws = 0; tally.mutants < wanted && draws < 100 * wanted; draws++) {
    std::string original = mutator.Pick(rules);
    std::string rule = mutator.Mutate(original);
    if (!seen.insert(rule).second) continue;
    Verdicts v{original, rule, words[3]};
    bool is_judged = heap_guard(&v.memory, Judge, &v);
    heap_release(&v.memory);
    if (!is_judged) return 2;
    if (v.is_read) tally.Add(v);
  }
  return tally.Report() ? 0 : 1;
}
