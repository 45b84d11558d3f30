#include "tools/rewrite/ReplaceFile.h"

#include "tools/rewrite/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace wavefold {

Error replaceFile(StringRef Path, StringRef OldText, StringRef NewText) {
  if (std::error_code Failure = sys::fs::access(Path, sys::fs::AccessMode::Write))
    return createFileError(Path, Failure);
  auto Present = MemoryBuffer::getFile(Path);
  sys::fs::file_status Old;
  if (!Present || sys::fs::status(Path, Old) || (*Present)->getBuffer() != OldText)
    return createStringError("'" + Path + "' has changed since it was read");

  // TempFile would also replace a % in the name of a folder.
  SmallString<16> Suffix;
  sys::fs::createUniquePath("%%%%%%%%", Suffix, /*MakeAbsolute=*/false);
  std::string Copy = (sys::path::parent_path(Path) + "/.wavefold-" + Suffix).str();
  int Descriptor;
  if (std::error_code Failure = sys::fs::openFileForWrite(Copy, Descriptor, sys::fs::CD_CreateNew))
    return createFileError(Path, Failure);
  bool HasOwner = !sys::fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  Out << NewText;
  Out.close();
  std::error_code Failure =
      Out.has_error() ? Out.error() : sys::fs::setPermissions(Copy, Old.permissions());
  Out.clear_error();

  if (!Failure && HasOwner) {
    Failure = sys::fs::rename(Copy, Path);
    if (!Failure && Old.getLinkCount() > 1)
      WithColor::note(errs(), "wavefold-rewrite")
          << "'" << displayName(Path) << "' was a hard link; its other names keep the old text\n";
  } else if (!Failure) {
    // Only root may give a file away, so another user's file is written in place.
    if (std::error_code Partial = sys::fs::copy_file(Copy, Path))
      return createStringError("'" + Path + "': " + Partial.message() + "; its new text is in '" +
                               Copy + "'");
  }
  std::ignore = sys::fs::remove(Copy);
  return Failure ? createFileError(Path, Failure) : Error::success();
}

} // namespace wavefold
