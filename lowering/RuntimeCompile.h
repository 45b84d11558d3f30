// hipRTC can load the passes, but no Clang plugin. So hiprtc-N.cfg has Clang record its command line in
// the IR, and the options are read from there.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace wavefold {

/// Gives the functions the attributes that the Clang plugin would. Only for a compile with that file.
bool readRecordedOptions(llvm::Module &M);

} // namespace wavefold
