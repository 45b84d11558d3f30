#include "tools/report/run/Execution.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::run {
namespace {

constexpr uint64_t ImageAddress = 0x7000'ffff'ff00;
/// Bounds the memory that a launch takes, to 32 MB of written pages.
constexpr size_t MaxWrittenPages = 1 << 16;

/// Gives a launch the inputs, and keeps its writes apart from them.
class MadeUpMemory {
public:
  MadeUpMemory(const Build &Which, Inputs &Data, Execution &Result)
      : Which(Which), Data(Data), Result(Result) {}

  /// The bytes are good until the next call.
  uint8_t *find(uint64_t Address, unsigned Size, bool Write) {
    flush();
    std::optional<Place> At = Data.placeOf(Address);
    uint64_t Offset = Address - ImageAddress;
    if (Which.holds(Address)) {
      const Symbol *Owner = nullptr;
      auto After = Which.Symbols.upper_bound(Offset);
      if (After != Which.Symbols.begin())
        Owner = &Which.Code.symbols().at((--After)->second);
      bool IsInside = Owner && Offset - Owner->Offset < Owner->Size;
      if (!IsInside || !Owner->IsVariable)
        return Write || !isData(Offset) ? nullptr : constant(Offset, Size);
      auto [Known, IsNew] = Variables.try_emplace(Owner);
      if (IsNew) {
        Known->second = Data.areaOfVariable(After->second);
        Starts[Known->second] = Owner->Offset;
      }
      At = Place(Known->second, Offset - Owner->Offset);
    }
    if (!At || Size > Loose.size() || Result.Written.size() > MaxWrittenPages)
      return nullptr;
    if (mod(At->second, PageSize) + Size <= PageSize)
      return byteAt(*At, Write);
    for (unsigned Byte = 0; Byte < Size; ++Byte)
      Loose[Byte] = *byteAt({At->first, At->second + Byte}, false);
    Straddling = {*At, Write ? Size : 0};
    return Loose.data();
  }

  /// Completes a write that lay across two pages.
  void flush() {
    auto [At, Size] = std::exchange(Straddling, {});
    for (unsigned Byte = 0; Byte < Size; ++Byte)
      *byteAt({At.first, At.second + Byte}, true) = Loose[Byte];
  }

private:
  /// What else the image holds differs between the builds.
  bool isData(uint64_t Offset) const {
    return executor::Region::partFrom(Offset, Which.Code.dataParts()).Size;
  }

  uint8_t *constant(uint64_t Offset, unsigned Size) {
    Loose = {};
    Which.Code.placePart(MutableArrayRef(Loose).take_front(Size), Offset, ImageAddress);
    return Loose.data();
  }

  const PageBytes &firstContents(Place Start) {
    if (Data.area(Start.first).Type)
      return Data.page(Start);
    auto [Known, IsNew] = GivenPages.try_emplace(Start);
    if (IsNew)
      Which.Code.placePart(Known->second, Starts[Start.first] + Start.second, ImageAddress);
    return Known->second;
  }

  uint8_t *byteAt(Place At, bool Write) {
    int64_t Within = mod(At.second, PageSize);
    Place Start = {At.first, At.second - Within};
    if (!Last || Start != LastStart || (Write && !LastIsWritten)) {
      auto Own = Result.Written.find(Start);
      if (Write && Own == Result.Written.end())
        Own = Result.Written.insert({Start, {firstContents(Start), firstContents(Start)}}).first;
      LastStart = Start;
      LastIsWritten = Own != Result.Written.end();
      Last = LastIsWritten ? &Own->second.After : const_cast<PageBytes *>(&firstContents(Start));
    }
    return &(*Last)[Within];
  }

  const Build &Which;
  Inputs &Data;
  Execution &Result;
  /// The area of each variable, and the offset in the image of each such area.
  DenseMap<const Symbol *, unsigned> Variables;
  DenseMap<unsigned, uint64_t> Starts;
  std::map<Place, PageBytes> GivenPages;

  PageBytes *Last = nullptr;
  Place LastStart;
  bool LastIsWritten = false;
  /// Holds the widest access, where that lies in no one page.
  std::array<uint8_t, 64> Loose{};
  std::pair<Place, unsigned> Straddling;
};

} // namespace

Build::Build(CodeObject Loaded) : Code(std::move(Loaded)) {
  for (const auto &[Name, Each] : Code.symbols())
    if (Each.Size != 0)
      Symbols[Each.Offset] = Name;
}

bool Build::holds(uint64_t Word) const { return Word - ImageAddress < Code.imageSize(); }

Execution Execution::of(const Build &Which, const Kernel &Entry, const PlannedLaunch &Planned,
                        Inputs &Data, uint64_t StepLimit, const RunOptions &Options) {
  Execution Result;
  MadeUpMemory MadeUp(Which, Data, Result);
  GlobalMemory Memory;
  Memory.Elsewhere = [&](uint64_t Address, unsigned Size, bool Write) {
    return MadeUp.find(Address, Size, Write);
  };
  // How much dynamic LDS a kernel needs is the host's secret, so it gets all there is.
  unsigned Lds = Which.Code.processor().LdsSize;
  Launch Shape(Planned.Grid, Planned.Block,
               Lds - std::min(Lds, Entry.Descriptor.group_segment_fixed_size));
  Shape.StepLimit = StepLimit;
  SmallVector<const void *> Values;
  for (const std::vector<uint8_t> &Bytes : Data.Arguments)
    if (!Bytes.empty())
      Values.push_back(Bytes.data());

  Dispatch Started(Which.Code, ImageAddress, Entry, Shape, Memory);
  if (Error Refusal = Started.prepare(Values.data()))
    Result.Stopped.emplace(Fault::Executor, toString(std::move(Refusal)), std::nullopt,
                           "the launch");
  else
    handleAllErrors(runBlocks(Started, Options).moveInto(Result.Executed),
                    [&](const Fault &Reason) { Result.Stopped = Reason; });
  MadeUp.flush();
  return Result;
}

} // namespace wavefold::run
