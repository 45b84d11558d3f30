// Compares what the two builds' kernels left.
#pragma once

#include "executor/runtime/OtherBuild.h"
#include "executor/state/Snapshot.h"

namespace wavefold::runtime {

/// Describes the first difference, if there is one. Memory holds what the program's kernel left.
/// Pointers has the value of each argument that is one, and 0 for the others.
std::optional<std::string> compareMemory(const executor::GlobalMemory &Memory,
                                         const executor::Snapshot &Theirs,
                                         const ModulePair &Modules,
                                         llvm::ArrayRef<uint64_t> Pointers);

std::optional<std::string> comparePrinted(const Printed &Ours, const Printed &Theirs);

} // namespace wavefold::runtime
