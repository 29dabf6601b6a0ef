// Greedy removal of lines. A line takes with it the deeper lines after it and its closing line.
#include "tests/oracle/shrink.h"

#include "tests/oracle/process.h"

namespace oracle {
namespace {

size_t Indent(const std::string& line) { return line.find_first_not_of(' '); }

bool Closes(const std::string& line) { return line[Indent(line)] == '}'; }

// One past the last line of the statement that starts at `first`.
size_t StatementEnd(const Strings& lines, size_t first) {
  const size_t indent = Indent(lines[first]);
  size_t end = first + 1;
  while (end < lines.size() &&
         (Indent(lines[end]) > indent || (Indent(lines[end]) == indent && Closes(lines[end])))) {
    end++;
  }
  return end;
}

bool CanStartRemoval(const std::string& line) {
  return !Closes(line) && line.find(kKeepMark) == std::string::npos &&
         line.rfind("#version", 0) != 0 && line.rfind("void main", 0) != 0;
}

class Shrinker {
 public:
  Shrinker(Program program, const std::function<bool(const Program&)>& still_fails)
      : program_(std::move(program)),
        still_fails_(still_fails),
        lines_(Split(program_.source, '\n')) {}

  // Outer statements go first, as they take the most with them, and later ones before earlier
  // ones, as uses hold their declarations in place.
  Program Run() {
    for (size_t before = 0; before != lines_.size();) {
      before = lines_.size();
      for (size_t indent = 0; indent <= kDeepestIndent; indent += 2) {
        for (size_t i = lines_.size(); i-- > 0;) {
          if (Indent(lines_[i]) == indent && CanStartRemoval(lines_[i])) ShrinkStatement(i);
        }
      }
    }
    return program_;
  }

 private:
  static constexpr size_t kDeepestIndent = 16;

  void ShrinkStatement(size_t first) {
    const size_t end = StatementEnd(lines_, first);
    if (TryReplacing(first, end, {}) || Indent(lines_[first]) == 0 || end - first < 3) return;
    Strings body;
    for (size_t i = first + 1; i < end && Indent(lines_[i]) > Indent(lines_[first]); i++) {
      body.push_back(lines_[i].substr(2));
    }
    TryReplacing(first, end, body);
  }

  bool TryReplacing(size_t first, size_t end, const Strings& replacement) {
    Strings lines(lines_.begin(), lines_.begin() + static_cast<ptrdiff_t>(first));
    lines.insert(lines.end(), replacement.begin(), replacement.end());
    lines.insert(lines.end(), lines_.begin() + static_cast<ptrdiff_t>(end), lines_.end());
    Program candidate = program_;
    candidate.source = Join(lines, "\n") + "\n";
    if (Compile(candidate).module.empty() || !still_fails_(candidate)) return false;
    program_ = candidate;
    lines_ = lines;
    return true;
  }

  Program program_;
  const std::function<bool(const Program&)>& still_fails_;
  Strings lines_;
};

}  // namespace

Program Shrink(Program program, const std::function<bool(const Program&)>& still_fails) {
  return Shrinker(std::move(program), still_fails).Run();
}

}  // namespace oracle
