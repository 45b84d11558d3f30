// half(code - zero point), where the zero point is known only at run time.
#pragma once

#include "backend-passes/formats/CodeBatch.h"

namespace wavefold {

/// Both parts are so small that halves hold them, and their sum.
struct ShiftedCode {
  Element Integer;
  ZeroPoint Offset;

  static std::optional<ShiftedCode> of(Element X, ValueTables &Tables);
  /// The halves that equal the entries of Integer's table.
  std::optional<ValueTable> inHalves(ValueTable Integers) const;
};

} // namespace wavefold
