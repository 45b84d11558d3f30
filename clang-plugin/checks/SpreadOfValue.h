// A shuffle that reaches too far, or not far enough, does no harm to some values.
#pragma once

#include "clang-plugin/checks/Checker.h"

namespace wavefold {

/// Whether \p Value comes from the waves' partial results, as in the second stage of a block's sum.
/// A block has at most 32 of those, and every group reads the same ones.
bool isSecondStage(Checker &C, const Body &In, const clang::Expr &Value);

/// Whether \p Value depends on the thread only through its place in a group of 32.
bool isSameInEachGroup(const Checker &C, const clang::Expr &Value);

/// Whether \p Value may tell the halves of a wave64 apart: it rests on a thread's or a lane's whole
/// number, or on a ballot of the whole wave.
bool mayKnowItsHalf(Checker &C, const Body &In, const clang::Expr &Value);

} // namespace wavefold
