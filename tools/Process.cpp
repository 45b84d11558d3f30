#include "tools/Process.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace wavefold {

std::string contentsOf(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

TemporaryFile::TemporaryFile(StringRef Extension, StringRef Contents) {
  int Descriptor = 0;
  Failure = sys::fs::createTemporaryFile("wavefold", Extension, Descriptor, Path);
  if (Failure)
    return;
  Remover.setFile(Path);
  raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Contents;
}

Finished execute(ArrayRef<std::string> Command, unsigned SecondsToWait) {
  TemporaryFile Log("log");
  if (Log.Failure)
    return {-1, "cannot use a temporary file: " + Log.Failure.message()};
  std::string LogPath = Log.path(), NotRun;
  SmallVector<StringRef> Words(Command.begin(), Command.end());
  int Status = sys::ExecuteAndWait(Words.front(), Words, std::nullopt,
                                   {StringRef(), LogPath, LogPath}, SecondsToWait, 0, &NotRun);
  return {Status, Log.read() + NotRun};
}

} // namespace wavefold
