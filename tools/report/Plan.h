// Turns a build's compile commands into jobs.
#pragma once

#include "tools/HipCommand.h"
#include "tools/report/Job.h"

namespace wavefold::report {

bool compiles(const clang::tooling::CompileCommand &Command, llvm::StringRef File);
bool buildsForGpu(const clang::tooling::CompileCommand &Command);

/// One job for each of \p Targets or, if there are none, for each GPU that the command names.
llvm::Expected<std::vector<Job>> planJobs(const clang::tooling::CompileCommand &Command,
                                          llvm::ArrayRef<std::string> Targets);

/// Drops a job that equals an earlier one, and the debug build of what also has an optimised one.
void dropRepeats(std::vector<Job> &Jobs);

} // namespace wavefold::report
