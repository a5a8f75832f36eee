// A shader's functions, inlined into the span loop.
#pragma once

#include "midge/raster/perspective_values.h"
#include "midge/render/named_corners.h"
#include "midge/shader/shader_style.h"
#include "midge/shader/shader_traits.h"

namespace midge::detail {

template <class Shader>
class ShaderPainters {
  using Vertices = VertexStage<Shader>;
  using Fragments = FragmentStage<Shader>;
  static constexpr int kWords = Vertices::Output::kWords;
  static constexpr int kRoom = kWords > 0 ? kWords : 1;
  static constexpr uint32_t kFloatWords = Vertices::Output::floatWords();
  static constexpr Blend kBlend = kBlendOf<Shader>;
  /// Whether it hides all that is behind it, in colours that depend only on the interpolated values.
  static constexpr bool kIsSolid = kBlend == Blend::kOpaque && !Fragments::kTakesPixel && !Fragments::kMayDiscard;

  static_assert(isSelfContained<Shader>(),
                "a shader is copied for a frame that is drawn later, so its uniforms must be plain values: "
                "use Lasting<T> or TextureSampler in place of a pointer, a reference or a container");
  static_assert(sizeof(Shader) <= 4096 && alignof(Shader) <= alignof(void*), "use Lasting<T> for large uniforms");
  static_assert(kWords <= kMaxVaryings, "a shader interpolates at most 20 numbers");

  /// The rasteriser's side of the fragment function, for one primitive.
  struct Span : std::conditional_t<kIsSolid && kLanes == 1, Solid, FragmentShader> {
    static constexpr DepthUse kDepthUse = kBlend == Blend::kOpaque ? DepthUse::kWrite : DepthUse::kTest;
    static constexpr int kValues = 1 + kWords;
    /// A copy of a few uniforms stays in registers.
    std::conditional_t<sizeof(Shader) <= 48, Shader, const Shader&> shader;
    const FogTable* fog;
    PixelPosition origin;
    uint32_t swapShift;
    float units[kRoom];

    /// For a solid one.
    MIDGE_INLINE uint32_t shade(const uint32_t* values) const {
      return Fragments::run(shader, values + 1, units, {}, typename Fragments::Slots()).color().twice >> swapShift;
    }
    MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) const {
      const Fragment result =
          Fragments::run(shader, values + 1, units, {x - origin.x, y - origin.y}, typename Fragments::Slots());
      pixel = kBlend == Blend::kOpaque
                  ? result.color().bits()
                  : blendedOver(pixel, result.color().bits(), kBlend, result.alpha(), fog, values[0] >> 16);
      return result.isKept();
    }
  };

  /// The values at a primitive's corners.
  struct Corners {
    const int32_t* words[3];
    int32_t aligned[3][kRoom];

    MIDGE_INLINE Corners(ShaderWork& work, const uint32_t (&vertices)[3]) {
      unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
        if (kWords > 0 && work.isKnown[vertices[i]] == 0) runVertex(work, vertices[i]);
        words[i] = work.words() + vertices[i] * kWords;
      });
    }
    MIDGE_INLINE bool areFlat() const {
      bool agree = kIsSolid;
      unrolled<kWords>([&](int i) MIDGE_INLINE_LAMBDA {
        agree = agree && words[0][i] == words[1][i] && words[0][i] == words[2][i];
      });
      return agree;
    }
    /// Afterwards `words` are ready for the rasteriser.
    MIDGE_INLINE Span start(const Paint& paint) {
      const ShaderWork& work = ShaderWork::of(paint);
      Span span{{}, *static_cast<const Shader*>(work.shader), work.fog, work.origin, paint.target.swapShift, {}};
      if constexpr (kFloatWords != 0) {
        unrolled<kWords>([&](int i) MIDGE_INLINE_LAMBDA {
          unrolled<3>([&](int corner) MIDGE_INLINE_LAMBDA { aligned[corner][i] = words[corner][i]; });
          if ((kFloatWords >> i & 1U) != 0) span.units[i] = alignFloats(aligned[0][i], aligned[1][i], aligned[2][i]);
        });
        unrolled<3>([&](int corner) MIDGE_INLINE_LAMBDA { words[corner] = aligned[corner]; });
      }
      return span;
    }
    MIDGE_INLINE Varyings varyings() const { return {{words[0], words[1], words[2]}}; }
  };

  MIDGE_NOINLINE MIDGE_FLATTEN static void runVertex(ShaderWork& work, uint32_t vertex) {
    const auto output = Vertices::run(*static_cast<const Shader*>(work.shader), work.inputs, vertex);
    unrolled<kWords>([&](int i) MIDGE_INLINE_LAMBDA { work.words()[vertex * kWords + i] = output.words[i]; });
    work.isKnown[vertex] = 1;
  }

  MIDGE_NOINLINE MIDGE_FLATTEN static uint32_t flatPixel(const ShaderWork& work, const int32_t* words) {
    uint32_t values[kRoom] = {};
    float units[kRoom] = {};
    unrolled<kWords>([&](int i) MIDGE_INLINE_LAMBDA {
      const bool isFloat = (kFloatWords >> i & 1U) != 0;
      values[i] = isFloat ? 1 : wrapping(words[i]);
      units[i] = floatFromBits(wrapping(words[i]));
    });
    return Fragments::run(*static_cast<const Shader*>(work.shader), values, units, {}, typename Fragments::Slots())
        .color()
        .bits();
  }

  MIDGE_FLATTEN static void drawOnePiece(const void* span, const Piece& piece) {
    drawPiece(Span(*static_cast<const Span*>(span)), piece);
  }
  MIDGE_INLINE static PieceShader pieces(const Span& span) { return {drawOnePiece, &span, kWords, Span::kDepthUse}; }

  template <class Triangle>
  MIDGE_FLATTEN static void paintTriangle(Paint& paint, const Triangle& triangle) {
    ShaderWork& work = ShaderWork::of(paint);
    Corners corners(work, NamedFace(triangle).vertices);
    if (corners.areFlat()) return paintInOneColor(paint, triangle, flatPixel(work, corners.words[0]));
    if constexpr (std::is_same_v<Triangle, SmallTriangle>) {
      trace(paint.target, triangle);  // First, so that what follows reads the corners once.
      if (MIDGE_LIKELY(!needsPerspective(triangle.corners) || !paint.target.perspective)) {
        Span span = corners.start(paint);
        const SmallSetup setup(triangle.corners);
        const SmallSetup::Weights weights = setup.weights();
        ValuePlane planes[Span::kValues] = {setup.depth(triangle.corners)};
        unrolled<kWords>([&](int i) MIDGE_INLINE_LAMBDA {
          const auto word = [&](int corner) MIDGE_INLINE_LAMBDA { return wrapping(corners.words[corner][i]); };
          planes[i + 1] = setup.through(weights, word(0), asSigned(word(1) - word(0)), asSigned(word(2) - word(0)));
        });
        return drawSpans(paint.target, triangle, span, planes);
      }
    }
    paintWide(paint, asWide(triangle), NamedFace(triangle));
  }
  MIDGE_NOINLINE static void paintWide(Paint& paint, const WideTriangle& triangle, const NamedFace& face) {
    Corners corners(ShaderWork::of(paint), face.vertices);
    Span span = corners.start(paint);
    if constexpr (kIsSolid) {
      drawSolid(paint.target, triangle, corners.varyings(), span);
    } else {
      drawPieces(paint.target, triangle, corners.varyings(), pieces(span));
    }
  }

  static void paintLine(Paint& paint, const Target& target, const TracedLine& line, uint32_t a, uint32_t b) {
    ShaderWork& work = ShaderWork::of(paint);
    Corners corners(work, {a, b, b});
    if (corners.areFlat()) return drawFlat(target, line, flatPixel(work, corners.words[0]), 0);
    Span span = corners.start(paint);
    drawPieces(target, line, corners.varyings(), pieces(span));
  }

  MIDGE_FLATTEN static Vector3 move(const void* shader, const VertexInputs& inputs, uint32_t vertex, Vector3& from) {
    return Vertices::move(*static_cast<const Shader*>(shader), inputs, vertex, from);
  }
  static float maxDisplacement(const void* shader) { return static_cast<const Shader*>(shader)->maxDisplacement(); }

  static constexpr ShaderProgram describe() {
    ShaderProgram program{kAttributesOf<Shader>,
                          {paintTriangle<SmallTriangle>, paintTriangle<WideTriangle>},
                          paintLine,
                          nullptr,
                          nullptr,
                          sizeof(Shader),
                          kWords,
                          kBlend != Blend::kOpaque,
                          kIsTwoSided<Shader>};
    if constexpr (Vertices::kMoves) {
      program.move = move;
      program.maxDisplacement = maxDisplacement;
    }
    return program;
  }

 public:
  static const ShaderProgram& program() {
    static constexpr ShaderProgram kProgram = describe();
    return kProgram;
  }
};

}  // namespace midge::detail
