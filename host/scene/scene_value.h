// Reads the values of a scene file.
#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "import/file_error.h"
#include "import/side_files.h"
#include "import/text.h"
#include "midge/math/color.h"
#include "midge/math/vector.h"

namespace midge::host {

constexpr double kLargest = 1e9;

/// A JSON value that knows its key, such as `objects[3].scale`, for messages.
class Value {
 public:
  Value(const nlohmann::json& json, std::string key) : json_(&json), key_(std::move(key)) {}

  [[noreturn]] void fail(const std::string& cause) const { throw BadInput(key_.empty() ? cause : key_ + ": " + cause); }

  void allowKeys(std::initializer_list<std::string_view> keys) const {
    if (!json_->is_object()) fail("expected an object");
    for (auto member = json_->begin(); member != json_->end(); ++member) {
      if (std::find(keys.begin(), keys.end(), member.key()) != keys.end()) continue;
      fail("unknown key " + inQuotes(member.key()) + "; the keys are " + joined(keys));
    }
  }
  std::optional<Value> find(const std::string& key) const {
    const auto member = json_->find(key);
    if (member == json_->end()) return std::nullopt;
    return Value(*member, key_.empty() ? key : key_ + "." + key);
  }
  Value required(const std::string& key) const {
    const std::optional<Value> member = find(key);
    if (!member) fail("the key " + inQuotes(key) + " is missing");
    return *member;
  }

  /// False, or empty, if the key is missing.
  bool isOn(const std::string& key) const {
    const std::optional<Value> member = find(key);
    return member && member->flag();
  }
  std::vector<Value> listAt(const std::string& key, size_t most) const {
    const std::optional<Value> member = find(key);
    return member && !(member->isList() && member->json_->empty()) ? member->list(most) : std::vector<Value>();
  }
  std::vector<std::string> keys() const {
    std::vector<std::string> all;
    for (auto member = json_->begin(); member != json_->end(); ++member) all.push_back(member.key());
    return all;
  }

  bool isNull() const { return json_->is_null(); }
  bool isObject() const { return json_->is_object(); }
  bool isList() const { return json_->is_array(); }
  std::vector<Value> list(size_t most) const {
    if (!isList() || json_->empty()) fail("expected a list that is not empty");
    if (json_->size() > most) fail("more than the limit of " + std::to_string(most));
    std::vector<Value> items;
    items.reserve(json_->size());
    for (const nlohmann::json& item : *json_) items.emplace_back(item, key_ + "[" + std::to_string(items.size()) + "]");
    return items;
  }
  std::vector<Value> numbers(size_t count) const {
    if (!isList() || json_->size() != count) fail("expected a list of " + std::to_string(count) + " numbers");
    return list(count);
  }
  float number(double least = -kLargest, double most = kLargest) const {
    if (json_->is_number() && json_->get<double>() >= least && json_->get<double>() <= most) return json_->get<float>();
    std::ostringstream cause;
    cause << "expected a number from " << least << " to " << most;
    fail(cause.str());
  }
  int whole(int least, int most) const {
    const float value = number(least, most);
    if (value != std::floor(value)) fail("expected a whole number");
    return static_cast<int>(value);
  }
  bool flag() const {
    if (!json_->is_boolean()) fail("expected true or false");
    return json_->get<bool>();
  }
  std::string text() const {
    if (!json_->is_string()) fail("expected a string");
    return json_->get<std::string>();
  }
  /// The enumerator whose place in `names` it has, in either letter case.
  template <class Enum>
  Enum choice(std::initializer_list<std::string_view> names) const {
    const auto* found = std::find(names.begin(), names.end(), lowerCase(text()));
    if (found == names.end()) fail("expected one of " + joined(names));
    return static_cast<Enum>(found - names.begin());
  }
  Vector3 vector() const {
    const std::vector<Value> items = numbers(3);
    return Vector3{items[0].number(), items[1].number(), items[2].number()};
  }
  Vector3 direction() const {
    const Vector3 value = vector();
    if (!(length(value) > 0)) fail("a direction cannot be zero");
    return value;
  }
  Color color() const {
    const std::vector<Value> items = numbers(3);
    return Color::rgb(items[0].whole(0, 255), items[1].whole(0, 255), items[2].whole(0, 255));
  }
  std::filesystem::path file(const std::filesystem::path& scene) const {
    const std::optional<std::filesystem::path> found = findSideFile(scene, text());
    const bool hasEscape = text().find_first_of("\b\f\n\r\t") != std::string::npos;
    if (!found)
      fail("there is no file " + inQuotes(text(), 200) + (hasEscape ? "; write / or \\\\ for a backslash" : ""));
    return *found;
  }

 private:
  static std::string joined(std::initializer_list<std::string_view> names) {
    std::string text;
    for (const std::string_view name : names) text += (text.empty() ? "" : ", ") + std::string(name);
    return text;
  }

  const nlohmann::json* json_;
  std::string key_;
};

}  // namespace midge::host
