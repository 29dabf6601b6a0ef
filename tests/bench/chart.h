// Draws speed ratios as an SVG bar chart that reads on light and dark pages.
#ifndef TESTS_BENCH_CHART_H
#define TESTS_BENCH_CHART_H

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <vector>

namespace corpus {

struct Bar {
  const char* label;  // needs no escaping
  double ratio;
};

inline void WriteChart(const std::string& path, const std::vector<Bar>& bars) {
  constexpr int kLeft = 220, kLongest = 340, kTop = 44, kRow = 32;
  double most = 1;
  for (const Bar& bar : bars) most = std::max(most, bar.ratio);
  std::ofstream out(path);
  out << "<svg xmlns='http://www.w3.org/2000/svg' width='630' height='" << kTop + kRow * bars.size()
      << "' font-family='sans-serif' font-size='14'>\n"
      << "<rect width='100%' height='100%' rx='6' fill='white'/>\n"
      << "<text x='12' y='24' font-weight='bold'>Times as fast as spirv-opt -O, on one thread"
      << "</text>\n";
  int y = kTop;
  for (const Bar& bar : bars) {
    long width = lround(kLongest * bar.ratio / most);
    out << "<text x='" << kLeft - 8 << "' y='" << y + 15 << "' text-anchor='end'>" << bar.label
        << "</text>\n<rect x='" << kLeft << "' y='" << y << "' width='" << width
        << "' height='20' fill='#2b6cb0'/>\n<text x='" << kLeft + width + 6 << "' y='" << y + 15
        << "'>" << round(bar.ratio * 10) / 10 << "</text>\n";
    y += kRow;
  }
  if (!(out << "</svg>\n").flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace corpus

#endif
