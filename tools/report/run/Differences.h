// Where two executions of one launch have left different values.
#pragma once

#include "tools/report/run/Execution.h"

namespace wavefold::run {

struct Difference {
  /// Where the value starts. Bytes of no known type are taken one by one.
  Place At;
  const DataType *Type;
  uint64_t Stock, Other;

  bool isBetweenNaNs() const;
  /// Whether the floats are as near as another order of their operations would leave them.
  bool isRounding() const;
  /// "byte 12 of argument 1 'out': stock wrote 3, wavefold 4".
  std::string str(const Inputs &Data) const;
};

/// In the order of their places. Addresses in the code object are not compared.
std::vector<Difference> differencesBetween(const Execution &Stock, const Execution &Other,
                                           const Build &StockCode, const Build &OtherCode,
                                           const Inputs &Data);

} // namespace wavefold::run
