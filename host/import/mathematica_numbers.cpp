#include "import/mathematica_numbers.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <vector>

namespace midge::host::mathematica {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
constexpr size_t kMaxDegree = 64;

/// Coefficients, the constant one first. Empty stands for something that is no polynomial.
using Polynomial = std::vector<double>;

double valueOf(const Expression& expression) { return evaluate(expression).value_or(kNoValue); }

std::optional<double> ifFinite(double value) { return std::isfinite(value) ? std::optional(value) : std::nullopt; }

Polynomial product(const Polynomial& a, const Polynomial& b) {
  if (a.empty() || b.empty() || a.size() + b.size() > kMaxDegree + 2) return {};
  Polynomial result(a.size() + b.size() - 1);
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j) result[i + j] += a[i] * b[j];
  }
  return result;
}

Polynomial sum(Polynomial a, const Polynomial& b) {
  if (a.empty() || b.empty()) return {};
  a.resize(std::max(a.size(), b.size()));
  for (size_t i = 0; i < b.size(); ++i) a[i] += b[i];
  return a;
}

Polynomial polynomialOf(const Expression& e) {
  if (e.kind == Expression::Kind::kSymbol && (e.name == "#" || e.name == "#1")) return {0, 1};
  if (e.is("Minus") && e.size == 1) return product({-1}, polynomialOf(e[0]));
  if (e.size != 2) return {valueOf(e)};
  if (e.is("Plus")) return sum(polynomialOf(e[0]), polynomialOf(e[1]));
  if (e.is("Subtract")) return sum(polynomialOf(e[0]), product({-1}, polynomialOf(e[1])));
  if (e.is("Times")) return product(polynomialOf(e[0]), polynomialOf(e[1]));
  if (!e.is("Power")) return {valueOf(e)};
  const Polynomial base = polynomialOf(e[0]);
  const double exponent = valueOf(e[1]);
  if (exponent != std::round(exponent) || exponent < 0 || exponent > kMaxDegree) return {};
  Polynomial result{1};
  for (int i = 0; i < static_cast<int>(exponent); ++i) result = product(result, base);
  return result;
}

/// In rising order. Each lies between two neighbouring roots of the derivative, or beyond the outermost.
std::vector<double> realRoots(const Polynomial& p) {
  if (p.size() < 2) return {};
  Polynomial derivative;
  double bound = 1;
  for (size_t i = 1; i < p.size(); ++i) {
    derivative.push_back(p[i] * static_cast<double>(i));
    bound = std::max(bound, 1 + std::abs(p[i - 1] / p.back()));
  }
  const auto isPositive = [&p](double x) {
    double y = 0;
    for (size_t i = p.size(); i-- > 0;) y = y * x + p[i];
    return y > 0;
  };
  std::vector<double> fences = realRoots(derivative);
  fences.insert(fences.begin(), -bound);
  fences.push_back(bound);
  std::vector<double> roots;
  for (size_t i = 1; i < fences.size(); ++i) {
    double low = fences[i - 1];
    double high = fences[i];
    const bool rises = isPositive(high);
    if (isPositive(low) == rises) continue;
    for (int step = 0; step < 80; ++step) {
      const double middle = (low + high) / 2;
      (isPositive(middle) == rises ? high : low) = middle;
    }
    roots.push_back(low);
  }
  return roots;
}

/// `Root[polynomial &, n]` counts the real roots first, from the lowest.
double rootOf(const Expression& root) {
  if (root.size < 2 || !root[0].is("Function") || root[0].size != 1) return kNoValue;
  const std::vector<double> roots = realRoots(polynomialOf(root[0][0]));
  const double index = valueOf(root[1]);
  return index >= 1 && index <= static_cast<double>(roots.size()) ? roots[static_cast<size_t>(index) - 1] : kNoValue;
}

double applied(std::string_view head, double x) {
  static const std::map<std::string_view, double (*)(double)> kFunctions{
      {"N", [](double v) { return v; }},
      {"Minus", [](double v) { return -v; }},
      {"Abs", [](double v) { return std::abs(v); }},
      {"Sqrt", [](double v) { return std::sqrt(v); }},
      {"CubeRoot", [](double v) { return std::cbrt(v); }},
      {"Exp", [](double v) { return std::exp(v); }},
      {"Log", [](double v) { return std::log(v); }},
      {"Sin", [](double v) { return std::sin(v); }},
      {"Cos", [](double v) { return std::cos(v); }},
      {"Tan", [](double v) { return std::tan(v); }},
      {"Csc", [](double v) { return 1 / std::sin(v); }},
      {"Sec", [](double v) { return 1 / std::cos(v); }},
      {"Cot", [](double v) { return 1 / std::tan(v); }},
      {"ArcSin", [](double v) { return std::asin(v); }},
      {"ArcCos", [](double v) { return std::acos(v); }},
      {"ArcTan", [](double v) { return std::atan(v); }}};
  const auto found = kFunctions.find(head);
  return found != kFunctions.end() ? found->second(x) : kNoValue;
}

double applied(std::string_view head, double a, double b) {
  if (head == "Plus") return a + b;
  if (head == "Subtract") return a - b;
  if (head == "Times") return a * b;
  if (head == "Divide" || head == "Rational") return a / b;
  if (head == "Power") return std::pow(a, b);
  return head == "ArcTan" ? std::atan2(b, a) : kNoValue;
}

}  // namespace

std::optional<double> evaluate(const Expression& expression) {
  if (expression.kind == Expression::Kind::kNumber) return ifFinite(expression.value);
  if (expression.kind != Expression::Kind::kSymbol) return std::nullopt;
  const std::string_view name = expression.name;
  if (name == "Pi" || name == "\\[Pi]" || name == "\xCF\x80") return M_PI;
  if (name == "Degree" || name == "\\[Degree]" || name == "\xC2\xB0") return M_PI / 180;
  if (name == "GoldenRatio") return (1 + std::sqrt(5.0)) / 2;
  return name == "E" ? std::optional(M_E) : std::nullopt;
}

std::optional<double> evaluateCall(const Expression& call) {
  if (call.isList() || call.size == 0) return std::nullopt;
  if (call.name == "Root") return ifFinite(rootOf(call));
  if (!std::all_of(call.begin(), call.end(), [](const Expression& e) { return evaluate(e).has_value(); }))
    return std::nullopt;
  double result = valueOf(call[0]);
  if (call.size == 1) return ifFinite(applied(call.name, result));
  for (size_t i = 1; i < call.size; ++i) result = applied(call.name, result, valueOf(call[i]));
  return ifFinite(result);
}

}  // namespace midge::host::mathematica
