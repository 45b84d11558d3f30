#include "tests/support/Process.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace wavefold::test {

std::string contentsOf(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

TemporaryFile::TemporaryFile(StringRef Extension, StringRef Contents) {
  int Descriptor = 0;
  if (std::error_code Failure =
          sys::fs::createTemporaryFile("wavefold", Extension, Descriptor, Path))
    report_fatal_error("cannot create a temporary file: " + Twine(Failure.message()), false);
  Remover.setFile(Path);
  raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Contents;
}

Finished execute(ArrayRef<std::string> Command) {
  constexpr unsigned SecondsToWait = 300;
  TemporaryFile Log("log");
  std::string LogPath = Log.path(), NotRun;
  SmallVector<StringRef> Words(Command.begin(), Command.end());
  int Status = sys::ExecuteAndWait(Words.front(), Words, std::nullopt,
                                   {std::nullopt, LogPath, LogPath}, SecondsToWait, 0, &NotRun);
  return {Status, contentsOf(LogPath) + NotRun};
}

} // namespace wavefold::test
