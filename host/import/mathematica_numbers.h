// Exact numbers as Mathematica leaves them in graphics: radicals, constants, trigonometry and polynomial roots.
#pragma once

#include <optional>

#include "import/mathematica_syntax.h"

namespace midge::host::mathematica {

/// The value of a finite number or a named constant; nothing for anything else.
std::optional<double> evaluate(const Expression& expression);

/// The finite value of a function of such arguments, or of a polynomial's `Root`; nothing for anything else.
std::optional<double> evaluateCall(const Expression& call);

}  // namespace midge::host::mathematica
