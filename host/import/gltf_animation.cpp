#include "import/gltf_animation.h"

#include "import/limits.h"
#include "import/text_reader.h"

namespace midge::host {
namespace {

Interpolation interpolationOf(const JsonView& name) {
  if (!name || name.text() == "LINEAR") return Interpolation::kLinear;
  if (name.text() == "STEP") return Interpolation::kStep;
  if (name.text() != "CUBICSPLINE") name.fail("is not a glTF interpolation");
  return Interpolation::kCubic;
}

KeyValue advanced(KeyValue value, const KeyValue& tangent, float seconds) {
  for (size_t i = 0; i < value.size(); ++i) value[i] += tangent[i] * seconds;
  return value;
}

/// One track for each of `count` targets, whose values the sampler interleaves.
struct Tracks {
  JsonView sampler;
  Channel channel;
  uint32_t firstTarget;
  uint32_t count;
};

/// Empty for a channel that drives something other than a node.
std::optional<Tracks> tracksOf(const GltfFile& file, const std::vector<GltfNodePlace>& places,
                               const JsonView& animation, const JsonView& channel) {
  static const std::map<std::string_view, Channel> kChannels{{"translation", Channel::kTranslation},
                                                             {"rotation", Channel::kRotation},
                                                             {"scale", Channel::kScale},
                                                             {"weights", Channel::kMorphWeight}};
  const JsonView target = channel["target"];
  const auto kind = kChannels.find(target["path"].text());
  if (!target["node"] || kind == kChannels.end()) return std::nullopt;
  const GltfNodePlace& place = places[target["node"].indexInto(file["nodes"])];
  const JsonView sampler = animation["samplers"].at(channel["sampler"]);
  if (kind->second == Channel::kMorphWeight) return Tracks{sampler, kind->second, place.firstMorph, place.morphCount};
  return Tracks{sampler, kind->second, place.node, 1};
}

void addTracks(GltfFile& file, const Tracks& tracks, Clip& clip) {
  const JsonView& sampler = tracks.sampler;
  const Channel channel = tracks.channel;
  const uint32_t count = tracks.count;
  const Interpolation interpolation = interpolationOf(sampler["interpolation"]);
  const size_t perKey = interpolation == Interpolation::kCubic ? 3 : 1;
  const Accessor times = file.accessor(sampler["input"], 1);
  const Accessor output = file.accessor(sampler["output"], componentsOf(channel), times.count * count * perKey);
  for (uint32_t target = 0; target < count; ++target) {
    const auto item = [&](size_t index) {
      KeyValue value{};
      for (size_t i = 0; i < componentsOf(channel); ++i) value[i] = output.number(index * count + target, i);
      return value;
    };
    Track track{tracks.firstTarget + target, channel, interpolation, {}, {}};
    for (size_t key = 0; key < times.count; ++key) {
      track.times.push_back(times.number(key, 0));
      if (perKey == 3 && key > 0) {
        // A key is stored between its arriving and its leaving tangent.
        const float third = (track.times[key] - track.times[key - 1]) / 3;
        track.values.push_back(advanced(item(3 * key - 2), item(3 * key - 1), third));
        track.values.push_back(advanced(item(3 * key + 1), item(3 * key), -third));
      }
      track.values.push_back(item(perKey * key + perKey / 2));
    }
    clip.tracks.push_back(std::move(track));
  }
}

}  // namespace

void checkKeyCount(const GltfFile& file, const std::vector<GltfNodePlace>& places) {
  uint64_t keys = 0;
  uint64_t count = 0;
  for (const JsonView& animation : file["animations"].items()) {
    for (const JsonView& channel : animation["channels"].items()) {
      const std::optional<Tracks> tracks = tracksOf(file, places, animation, channel);
      if (!tracks || tracks->count == 0) continue;
      limits::check(keys += file.countOf(tracks->sampler["input"]) * tracks->count, limits::keys, "animation keys");
      limits::check(count += tracks->count, limits::occurrences, "animation tracks");
    }
  }
}

void readClips(GltfFile& file, const std::vector<GltfNodePlace>& places, Model& model) {
  for (const JsonView& animation : file["animations"].items()) {
    Clip& clip = model.rig.clips.emplace_back();
    clip.name = animation["name"].text();
    for (const JsonView& channel : animation["channels"].items()) {
      const std::optional<Tracks> tracks = tracksOf(file, places, animation, channel);
      if (!tracks)
        model.warnings.push_back("animations of " + inQuotes(channel["target"]["path"].text()) + " were left out");
      if (tracks && tracks->count != 0) addTracks(file, *tracks, clip);
    }
  }
}

}  // namespace midge::host
