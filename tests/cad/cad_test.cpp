#include "midge/cad.h"

#include <gtest/gtest.h>

#include <BRepPrimAPI_MakeTorus.hxx>
#include <TopExp_Explorer.hxx>
#include <gp_Ax1.hxx>

#include "mesh/survey.h"

namespace midge {
namespace {

TEST(MeshOf, KeepsAMovedTorusClosedAndWithinItsTolerance) {
  gp_Trsf move;
  move.SetRotation(gp_Ax1(gp_Pnt(0, 5, 0), gp::DX()), M_PI / 2);
  const TopoDS_Shape torus = BRepPrimAPI_MakeTorus(10, 3).Shape().Moved(move);
  uint32_t faces = UINT32_MAX;
  for (const double tolerance : {0.0, 0.1}) {
    const MeshPtr mesh = meshOf(torus, tolerance);
    const Survey found = survey(*mesh);
    EXPECT_EQ(found.openEdges, 0);
    EXPECT_GT(found.worstNormal, 0.9F);
    EXPECT_NEAR(found.volume, 2 * M_PI * M_PI * 10 * 9, found.area * (tolerance > 0 ? tolerance : 0.026));
    EXPECT_LT(length(mesh->center() - Vector3(0, 5, -5)), 0.2F);
    EXPECT_FALSE(mesh->twoSided());
    EXPECT_LT(mesh->numFaces(), faces);
    faces = mesh->numFaces();
  }
  EXPECT_TRUE(meshOf(TopExp_Explorer(torus, TopAbs_FACE).Current(), 1)->twoSided());
}

TEST(MeshOf, RefusesWhatHasNoFacesAndBadTolerances) {
  const TopoDS_Shape torus = BRepPrimAPI_MakeTorus(10, 3);
  EXPECT_THROW(meshOf(TopoDS_Shape()), std::runtime_error);
  EXPECT_THROW(meshOf(TopExp_Explorer(torus, TopAbs_EDGE).Current()), std::runtime_error);
  EXPECT_THROW(meshOf(torus, -1), std::runtime_error);
  EXPECT_THROW(meshOf(torus, 1e-9), std::runtime_error);
}

}  // namespace
}  // namespace midge
