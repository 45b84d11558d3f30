#include "executor/runtime/Journal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace wavefold::runtime {

[[noreturn]] static void giveUp() {
  perror("wavefold-verify: error: cannot keep the results");
  _exit(CannotRun);
}

void Settings::putInEnvironment() const {
  setenv("WAVEFOLD_VERIFY_FOLDER", Folder.c_str(), true);
  setenv("WAVEFOLD_VERIFY_GPU", Gpu.c_str(), true);
  setenv("WAVEFOLD_VERIFY_AGAINST", join(Against, "\n").c_str(), true);
  setenv("WAVEFOLD_VERIFY_MAX_BLOCKS", utostr(MaxBlocks).c_str(), true);
}

Settings Settings::fromEnvironment() {
  auto Get = [](const char *Name) { return sys::Process::GetEnv(Name).value_or(""); };
  Settings Result;
  Result.Folder = Get("WAVEFOLD_VERIFY_FOLDER");
  Result.Gpu = Get("WAVEFOLD_VERIFY_GPU");
  if (std::string Paths = Get("WAVEFOLD_VERIFY_AGAINST"); !Paths.empty())
    for (StringRef Path : split(Paths, '\n'))
      Result.Against.push_back(Path.str());
  to_integer(Get("WAVEFOLD_VERIFY_MAX_BLOCKS"), Result.MaxBlocks);
  return Result;
}

KernelFigures &KernelFigures::operator+=(const KernelFigures &More) {
  Launches += More.Launches;
  DifferingLaunches += More.DifferingLaunches;
  ShortenedLaunches += More.ShortenedLaunches;
  UncomparedLaunches += More.UncomparedLaunches;
  UnfinishedLaunches += More.UnfinishedLaunches;
  Races += More.Races;
  Program += More.Program;
  Against += More.Against;
  return *this;
}

void Journal::open() {
  if (Folder.empty()) {
    fputs("wavefold-verify: error: this library works only under wavefold-verify\n", stderr);
    _exit(CannotRun);
  }
  std::string Path = Folder + "/" + itostr(getpid()) + "-XXXXXX";
  File = mkostemp(Path.data(), O_CLOEXEC);
  if (File < 0)
    giveUp();
}

void Journal::write(uint64_t Offset, const void *Bytes, size_t Count) const {
  if (pwrite(File, Bytes, Count, Offset) != ssize_t(Count))
    giveUp();
}

void Journal::append(Record New, StringRef Text) {
  if (File < 0)
    open();
  New.TextSize = Text.size();
  std::string Bytes = std::string(reinterpret_cast<char *>(&New), sizeof New) + Text.str();
  write(std::exchange(Size, Size + Bytes.size()), Bytes.data(), Bytes.size());
}

void Journal::add(StringRef Kernel, const KernelFigures &More) {
  auto [Entry, IsNew] = Kernels.try_emplace(Kernel, Size, Record());
  auto &[Offset, Total] = Entry->second;
  Total.TextSize = Kernel.size();
  Total.Figures += More;
  if (IsNew)
    append(Total, Kernel);
  else
    write(Offset, &Total, sizeof Total);
}

Expected<Results> Results::read(StringRef Folder) {
  using Record = Journal::Record;
  Results All;
  std::error_code Failure;
  for (sys::fs::directory_iterator Each(Folder, Failure), End; !Failure && Each != End;
       Each.increment(Failure)) {
    auto File = MemoryBuffer::getFile(Each->path());
    if (!File)
      return createFileError(Each->path(), File.getError());
    ++All.Processes;
    if (int Id = 0; to_integer(sys::path::filename(Each->path()).split('-').first, Id))
      All.ProcessIds.insert(Id);
    Record Next;
    for (StringRef Rest = (*File)->getBuffer(); Rest.size() >= sizeof Next;
         Rest = Rest.substr(sizeof Next + Next.TextSize)) {
      std::memcpy(&Next, Rest.data(), sizeof Next);
      std::string Text = Rest.substr(sizeof Next, Next.TextSize).str();
      All.Worst = std::max(All.Worst, Next.Level);
      All.Stopped |= Next.Kind == Record::Stop;
      All.Exits += Next.Kind == Record::Exit;
      if (Next.Kind == Record::Gpu)
        All.Gpu = Text;
      else if (Next.Kind == Record::Error)
        All.Errors.push_back(Text);
      else if (Next.Kind == Record::Kernel)
        All.Kernels[Text] += Next.Figures;
    }
  }
  if (Failure)
    return createFileError(Folder, Failure);
  return All;
}

} // namespace wavefold::runtime
