#include "scene/scene_extras.h"

#include <map>

#include "import/image.h"
#include "pack/texture_packer.h"
#include "scene/scene_materials.h"
#include "scene/scene_value.h"

namespace midge::host {
namespace {

constexpr size_t kMaxEntries = 10'000;
constexpr int kFarthestPixel = 2 * RendererConfig::kMaxSide;

Color colorOf(const Value& source) {
  const auto value = source.find("color");
  return value ? value->color() : Color::white();
}

uint8_t opacityOf(const Value& source) {
  const auto value = source.find("opacity");
  return value ? static_cast<uint8_t>(std::lround(value->number(0, 1) * 255)) : 255;
}

/// Packs each image once, however many entries show it.
class Pictures {
 public:
  struct Picture {
    std::shared_ptr<const SharedTexture> texture;
    Rect size;  ///< Of the image, which may be larger.
  };

  explicit Pictures(const std::filesystem::path& scene) : scene_(scene) {}

  const Picture& named(const Value& name) {
    const auto [entry, isNew] = pictures_.try_emplace(name.file(scene_));
    if (!isNew) return entry->second;
    const Image image = loadImage(entry->first);
    bool isOpaque = true;
    for (size_t i = 3; i < image.rgba.size(); i += 4) isOpaque &= image.rgba[i] == 255;
    PackedTexture packed = isOpaque ? packTexture(image, std::nullopt, {}) : packTranslucentTexture(image, {});
    return entry->second = {std::make_shared<SharedTexture>(std::move(packed)), {0, 0, image.width, image.height}};
  }

 private:
  const std::filesystem::path& scene_;
  std::map<std::filesystem::path, Picture> pictures_;
};

SceneExtras::Billboards readBillboards(const Value& source, Pictures& pictures) {
  source.allowKeys({"texture", "blend", "facing", "frames", "aspect", "items"});
  SceneExtras::Billboards billboards;
  BillboardLook look;
  if (const auto value = source.find("texture")) {
    billboards.texture = pictures.named(*value).texture;
    look.texture = &billboards.texture->view;
  }
  if (const auto value = source.find("blend")) look.blend = readBlend(*value);
  if (const auto value = source.find("facing")) look.facing = value->choice<Facing>({"camera", "upright"});
  if (const auto value = source.find("frames")) {
    look.columns = static_cast<uint16_t>(value->numbers(2)[0].whole(1, 256));
    look.rows = static_cast<uint16_t>(value->numbers(2)[1].whole(1, 256));
  }
  if (const auto value = source.find("aspect")) look.aspect = value->number(1.0 / 64, 64);
  const std::vector<Value> items = source.required("items").list(BillboardBatch::kMaxBillboards);
  billboards.batch = std::make_shared<BillboardBatch>(static_cast<uint32_t>(items.size()), look);
  for (const Value& item : items) {
    item.allowKeys({"position", "size", "color", "opacity", "rotation", "frame"});
    Billboard billboard{item.required("position").vector(), 1, colorOf(item), opacityOf(item)};
    if (const auto value = item.find("size")) billboard.size = value->number(0);
    if (const auto value = item.find("rotation"))
      billboard.rotation = static_cast<int16_t>(std::lround(value->number(-360, 360)));
    if (const auto value = item.find("frame"))
      billboard.frame = static_cast<uint16_t>(value->whole(0, look.columns * look.rows - 1));
    if (const Status status = billboards.batch->add(billboard); !status) item.fail(status.message());
  }
  return billboards;
}

SceneExtras::Marks readMarks(const Value& source, size_t leastCount) {
  source.allowKeys({"positions", "color", "width"});
  SceneExtras::Marks marks{{}, colorOf(source)};
  for (const Value& value : source.required("positions").list(kMaxEntries)) marks.positions.push_back(value.vector());
  if (marks.positions.size() < leastCount) source.fail("a line needs two positions");
  if (const auto value = source.find("width")) marks.width = value->number(1, 256);
  return marks;
}

/// From `at` and `size`.
Rect areaOf(const Value& source, std::optional<Rect> usual) {
  const std::vector<Value> at = source.required("at").numbers(2);
  Rect area = usual.value_or(Rect());
  area.x = at[0].whole(-kFarthestPixel, kFarthestPixel);
  area.y = at[1].whole(-kFarthestPixel, kFarthestPixel);
  if (const auto size = usual ? source.find("size") : source.required("size")) {
    area.width = size->numbers(2)[0].whole(1, kFarthestPixel);
    area.height = size->numbers(2)[1].whole(1, kFarthestPixel);
  }
  return area;
}

SceneExtras::Text readText(const Value& source) {
  source.allowKeys({"text", "at", "color", "opacity", "scale", "align"});
  const Rect area = areaOf(source, Rect());
  SceneExtras::Text text{area.x, area.y, source.required("text").text(), {colorOf(source)}};
  text.style.opacity = opacityOf(source);
  if (const auto value = source.find("scale")) text.style.scale = value->whole(1, TextStyle::kMaxScale);
  if (const auto value = source.find("align")) text.style.align = value->choice<Align>({"left", "center", "right"});
  return text;
}

SceneExtras::Sprite readSprite(const Value& source, Pictures& pictures) {
  source.allowKeys({"sprite", "at", "size", "color", "opacity", "blend"});
  const Pictures::Picture& picture = pictures.named(source.required("sprite"));
  SceneExtras::Sprite sprite{picture.texture, areaOf(source, picture.size), {{}, colorOf(source), opacityOf(source)}};
  if (const auto value = source.find("blend")) sprite.style.blend = readBlend(*value);
  return sprite;
}

SceneExtras::Rectangle readRectangle(const Value& source) {
  source.allowKeys({"at", "size", "color", "opacity", "border", "text", "sprite"});
  const auto border = source.find("border");
  return {areaOf(source, std::nullopt), colorOf(source), opacityOf(source),
          border ? border->whole(1, kFarthestPixel) : 0};
}

}  // namespace

SceneExtras readExtras(const Value& root, const std::filesystem::path& scene) {
  SceneExtras extras;
  Pictures pictures(scene);
  for (const Value& value : root.listAt("billboards", kMaxEntries))
    extras.billboards.push_back(readBillboards(value, pictures));
  for (const Value& value : root.listAt("lines", kMaxEntries)) extras.lines.push_back(readMarks(value, 2));
  for (const Value& value : root.listAt("points", kMaxEntries)) extras.points.push_back(readMarks(value, 1));
  for (const Value& value : root.listAt("overlay", kMaxEntries)) {
    if (value.find("text")) {
      extras.overlay.emplace_back(readText(value));
    } else if (value.find("sprite")) {
      extras.overlay.emplace_back(readSprite(value, pictures));
    } else {
      extras.overlay.emplace_back(readRectangle(value));
    }
  }
  return extras;
}

void SceneExtras::draw(Renderer& renderer) const {
  for (const Billboards& group : billboards) drawBillboards(renderer, *group.batch);
  for (const Marks& line : lines) {
    for (size_t i = 1; i < line.positions.size(); ++i)
      renderer.drawLine(line.positions[i - 1], line.positions[i], line.color, line.width);
  }
  for (const Marks& group : points) {
    for (const Vector3& position : group.positions) renderer.drawPoint(position, group.color, group.width);
  }
  Overlay screen(renderer);
  for (const auto& item : overlay) {
    if (const auto* text = std::get_if<Text>(&item)) {
      screen.text(text->x, text->y, text->text, text->style);
    } else if (const auto* sprite = std::get_if<Sprite>(&item)) {
      screen.sprite(sprite->texture->view, sprite->area, sprite->style);
    } else if (const auto& box = std::get<Rectangle>(item); box.border != 0) {
      screen.border(box.area, box.color, box.border, box.opacity);
    } else {
      screen.rectangle(box.area, box.color, box.opacity);
    }
  }
}

}  // namespace midge::host
