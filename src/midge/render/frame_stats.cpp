#include "midge/render/frame_stats.h"

namespace midge {

const char* FrameStats::whyEmpty() const {
  if (trianglesDrawn != 0 || (flatsInView != 0 && !failed)) return nullptr;
  if (failed) return "the frame failed: see the status that endFrame returned";
  if (objectsSubmitted == 0) return "nothing was submitted";
  if (objectsInView == 0) {
    if (objectsInvalid != 0) return "an object is invalid: see endFrame's status, or look for NaN or a zero scale";
    if (badPropIndices != 0) return "a placement refers to a prop that its set does not have";
    if (objectsHidden == objectsSubmitted) return "every object is switched off";
    return "every object is outside the view: check the camera and its near and far planes";
  }
  if (trianglesFacing == 0) return "no face in view is a front face: the camera is inside, or the winding is clockwise";
  return "every triangle is off the screen or smaller than a pixel";
}

}  // namespace midge
