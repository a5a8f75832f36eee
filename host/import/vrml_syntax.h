// VRML97 text as a graph of nodes, with prototypes expanded.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/left_out.h"

namespace midge::host::vrml {

struct Node;

/// A field's value, whatever its type. TRUE and FALSE are the numbers 1 and 0.
struct Value {
  std::vector<double> numbers;
  std::vector<std::string> strings;
  std::vector<const Node*> nodes;
  std::string_view is;        ///< In a prototype's body, the field of the prototype that supplies this one.
  bool holdsUnbound = false;  ///< One of its nodes is unbound.
};

using Fields = std::map<std::string_view, const Value*>;

struct Prototype {
  Fields defaults;
  const Node* body = nullptr;
};

struct Node {
  std::string_view type;
  std::string_view name;
  const std::filesystem::path* file = nullptr;  ///< Its URLs are relative to this.
  Fields fields;
  const Prototype* prototype = nullptr;
  bool unbound = false;  ///< It or a descendant waits for the fields of a prototype's instance.

  /// Empty if the field is not given.
  const Value& operator[](std::string_view field) const;
  const Node* child(std::string_view field) const;
  double number(std::string_view field, double otherwise) const;
  bool flag(std::string_view field, bool otherwise) const { return number(field, otherwise ? 1 : 0) != 0; }
};

struct File {
  std::filesystem::path path;
  std::string text;
  std::vector<const Node*> roots;
  /// Those at the top level. The first is also under no name.
  std::map<std::string_view, const Prototype*> prototypes;
};

/// Owns what the parser makes, for a file and all that it refers to.
struct Store {
  LeftOut leftOut;
  std::deque<Node> nodes;
  std::deque<Value> values;
  std::deque<Prototype> prototypes;
  size_t expansionWork = 0;
};

/// Finds an EXTERNPROTO by its URLs, or gives null.
using PrototypeFinder = std::function<const Prototype*(const Value& urls, const std::filesystem::path& from)>;

/// Fills in the roots and prototypes from the text. Throws FileError, with the line, unless all of it is well formed.
void parse(File& file, Store& store, const PrototypeFinder& findPrototype);

}  // namespace midge::host::vrml
