// Times Midge beside llvmpipe on one scene, or writes llvmpipe's pictures of it. bench/desktop is its front end.
#include <midge/thread_runner.h>
#include <stb_image_write.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <stdexcept>

#include "gl_scene.h"
#include "scene/scene_player.h"

namespace midge::bench {
namespace {

constexpr char kUsage[] =
    "usage: beside_llvmpipe pictures SCENE.json DIR\n"
    "       beside_llvmpipe time SCENE.json THREADS ROUNDS [WIDTH HEIGHT]\n";
constexpr size_t kMemoryPerThread = 1 << 20;

using DrawView = std::function<void(size_t view)>;

/// With one thread, the caller's own does all the work.
std::unique_ptr<gl::HeadlessContext> startLlvmpipe(int threads) {
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  // This counts rasteriser threads beside the caller's, which still transforms the vertices.
  setenv("LP_NUM_THREADS", std::to_string(threads == 1 ? 0 : threads).c_str(), 1);
  auto context = std::make_unique<gl::HeadlessContext>();
  const std::string driver = context->driverName();
  if (driver.find("llvmpipe") == std::string::npos) throw std::runtime_error("Mesa chose " + driver);
  return context;
}

void writePictures(const host::SceneFile& scene, const std::filesystem::path& folder) {
  const auto context = startLlvmpipe(1);
  const gl::Target target(scene.width, scene.height);
  GlScene glScene(scene);
  std::filesystem::create_directories(folder);
  for (size_t view = 0; view < scene.views.size(); ++view) {
    glScene.draw(view);
    const std::string file = folder / (std::to_string(view) + ".png");
    if (stbi_write_png(file.c_str(), scene.width, scene.height, 4, target.readRgba().data(), 0) == 0) {
      throw std::runtime_error("cannot write " + file);
    }
  }
}

/// Like llvmpipe, it leaves each frame whole in memory.
class MidgeScene {
 public:
  MidgeScene(const host::PackedScene& scene, int threads)
      : player_(scene),
        threads_(threads),
        memory_(threads * kMemoryPerThread),
        pixels_(static_cast<size_t>(scene.file.width) * scene.file.height),
        renderer_({scene.file.width, scene.file.height, 0, threads > 1 ? &threads_ : nullptr}, memory_.data(),
                  memory_.size()) {}

  void draw(size_t view) {
    player_.submit(renderer_, view);
    const Status status = renderer_.endFrame(FrameBuffer{pixels_.data()});
    if (!status) throw std::runtime_error(status.message());
  }

 private:
  host::ScenePlayer player_;
  ThreadRunner threads_;
  std::vector<uint8_t> memory_;
  std::vector<uint16_t> pixels_;
  Renderer renderer_;
};

/// Seconds a frame for each contender: the mean over the views of its best time in any round. They take turns, so
/// that the machine's other work falls on all alike.
std::vector<double> race(const std::vector<DrawView>& contenders, size_t views, int rounds) {
  using Clock = std::chrono::steady_clock;
  std::vector<std::vector<Clock::duration>> best(contenders.size(), std::vector(views, Clock::duration::max()));
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      contenders[i](views - 1);  // Wakes its threads, and fills the caches.
      for (size_t view = 0; view < views; ++view) {
        const auto start = Clock::now();
        contenders[i](view);
        best[i][view] = std::min(best[i][view], Clock::now() - start);
      }
    }
  }
  std::vector<double> seconds(contenders.size());
  for (size_t i = 0; i < contenders.size(); ++i) {
    for (const std::chrono::duration<double> time : best[i]) seconds[i] += time.count() / views;
  }
  return seconds;
}

void printTimes(const host::PackedScene& scene, int threads, int rounds) {
  const host::SceneFile& file = scene.file;
  const auto context = startLlvmpipe(threads);
  GlScene glScene(file);
  const gl::Target likeMidge(file.width, file.height, gl::Precision::kLikeMidge);
  const gl::Target full(file.width, file.height);
  const auto llvmpipeWith = [&](const gl::Target& target) {
    return [&](size_t view) {
      target.bind();
      glScene.draw(view);
    };
  };
  MidgeScene parallel(scene, threads);
  MidgeScene single(scene, 1);
  const auto seconds = race({llvmpipeWith(likeMidge), llvmpipeWith(full), [&](size_t view) { parallel.draw(view); },
                             [&](size_t view) { single.draw(view); }},
                            file.views.size(), rounds);
  std::cout << R"({"llvmpipe": )" << std::min(seconds[0], seconds[1]) << R"(, "midge": )" << seconds[2]
            << R"(, "midgeOneThread": )" << seconds[3] << "}\n";
}

int run(const std::vector<std::string>& words) {
  const bool pictures = words.size() == 3 && words[0] == "pictures";
  if (!pictures && !((words.size() == 4 || words.size() == 6) && words[0] == "time")) {
    std::cerr << kUsage;
    return 2;
  }
  host::SceneFile file = host::readSceneFile(words[1]);
  if (words.size() == 6) {
    file.width = std::stoi(words[4]);
    file.height = std::stoi(words[5]);
  }
  const host::PackedScene scene = host::packScene(file);
  if (pictures) {
    writePictures(scene.file, words[2]);
  } else {
    printTimes(scene, std::stoi(words[2]), std::stoi(words[3]));
  }
  return 0;
}

}  // namespace
}  // namespace midge::bench

int main(int argc, char** argv) {
  try {
    return midge::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
