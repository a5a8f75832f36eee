// Mathematica's InputForm as a tree.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>

namespace midge::host::mathematica {

/// Operators take their full names: `{a}` is `List[a]`, `a -> b` is `Rule[a, b]`, `a/b` is `Divide[a, b]`.
/// Arithmetic that has a real value, such as `(1 + Sqrt[5])/2`, is replaced by that number.
struct Expression {
  enum class Kind : uint8_t { kNumber, kString, kSymbol, kCall };

  Kind kind = Kind::kNumber;
  bool isInteger = false;  ///< Written as digits alone, as an index is.
  uint16_t depth = 0;      ///< Of the tree below it, which the parser bounds so that a walk may recurse.
  uint32_t size = 0;
  std::string_view name;  ///< Of a symbol, or of a call's head.
  union {
    double value = 0;
    const Expression* arguments;
  };

  bool is(std::string_view head) const { return kind == Kind::kCall && name == head; }
  bool isList() const { return is("List"); }
  const Expression* begin() const { return kind == Kind::kCall ? arguments : nullptr; }
  const Expression* end() const { return begin() + size; }
  const Expression& operator[](size_t index) const { return arguments[index]; }
};

/// Owns the text and its tree.
class Document {
 public:
  /// Throws BadInput, with the line, unless the whole text is well formed.
  explicit Document(std::string text);
  /// A list of the file's statements.
  const Expression& statements() const { return statements_; }

 private:
  std::string text_;
  std::pmr::monotonic_buffer_resource memory_;
  Expression statements_;
};

}  // namespace midge::host::mathematica
