#include "scene/scene_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "import/files.h"
#include "import/limits.h"
#include "import/text.h"

namespace midge::host {
namespace {

using Json = nlohmann::json;

class Check : public Json::json_sax_t {
 public:
  bool null() override { return item(); }
  bool boolean(bool /*value*/) override { return item(); }
  bool number_integer(number_integer_t /*value*/) override { return item(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return item(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return item(); }
  bool string(string_t& /*value*/) override { return item(); }
  bool binary(binary_t& /*value*/) override { return item(); }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override {
    if (levels_.empty()) throw BadInput("expected an object");
    return open();
  }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& name) override {
    keys_.push_back(name);
    return true;
  }
  bool parse_error(size_t /*at*/, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view cause = error.what();
    throw BadInput("not JSON:" + wellFormed(cause.substr(cause.find(']') + 1, 200)));
  }

 private:
  struct Level {
    size_t firstKey;
    size_t items;
  };

  bool item() {
    if (levels_.empty() || ++levels_.back().items <= limits::occurrences) return true;
    const std::string where = keys_.empty() ? "" : inQuotes(keys_.back()) + " has ";
    throw BadInput(where + "more items than the limit of " + std::to_string(limits::occurrences));
  }
  bool open() {
    item();
    levels_.push_back({keys_.size(), 0});
    limits::check(levels_.size(), limits::nesting, "levels of JSON nesting");
    return true;
  }
  // The parser would keep the last of two equal keys.
  bool close() {
    const auto first = keys_.begin() + static_cast<ptrdiff_t>(levels_.back().firstKey);
    std::sort(first, keys_.end());
    const auto twice = std::adjacent_find(first, keys_.end());
    if (twice != keys_.end()) throw BadInput("the key " + inQuotes(*twice) + " is given twice in one object");
    keys_.erase(first, keys_.end());
    levels_.pop_back();
    return true;
  }

  std::vector<Level> levels_;
  std::vector<std::string> keys_;  ///< Those of all the open objects.
};

}  // namespace

Json readSceneJson(const std::filesystem::path& path) {
  const std::string text = readPlainText(path, limits::sceneBytes);
  Check check;
  Json::sax_parse(text, &check, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

}  // namespace midge::host
