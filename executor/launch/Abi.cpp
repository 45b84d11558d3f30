#include "executor/launch/Abi.h"

#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;
using namespace llvm::amdhsa;

namespace wavefold::executor {
namespace {

constexpr unsigned DynamicStack = 64 << 10;
/// Firmware that preloads arguments skips this many bytes, which load them where it does not.
constexpr unsigned PreloadPrologue = 256;

constexpr uint64_t AbiGap = 1ull << 36;
constexpr uint64_t KernargAddress = GlobalMemory::Reserved + 0xffff'ff00;
constexpr uint64_t PacketAddress = KernargAddress + AbiGap,
                   GridStateAddress = KernargAddress + 8 * AbiGap;

/// The hidden arguments that point to services of the runtime.
const std::pair<StringRef, const char *> Services[] = {
    {"hidden_hostcall_buffer", "printf"},
    {"hidden_printf_buffer", "buffered printf"},
    {"hidden_heap_v1", "malloc in a kernel"},
};

void put(std::vector<uint8_t> &Bytes, unsigned Offset, unsigned Size, uint64_t Value) {
  std::memcpy(&Bytes[Offset], &Value, std::min<size_t>(Size, sizeof Value));
}

} // namespace

Error Dispatch::prepare(const void *const *Values, uint64_t HostcallBuffer) {
  if (std::optional<Refusal> Refused = checkShape())
    return createStringError(Refused->Text);
  Memory.GridBarrier = {};
  size_t Size = Entry.Descriptor.kernarg_size;
  for (const Parameter &Each : Entry.Parameters)
    Size = std::max<size_t>(Size, size_t(Each.Offset) + Each.Size);
  // The compiler may widen a load of the last arguments.
  Kernargs.assign(Size + 64, 0xa5);
  Memory.map({KernargAddress, Kernargs.size(), Kernargs.data(), Region::Constant, "the arguments"});
  size_t Explicit = Entry.explicitParameters().size();
  for (auto [Index, Each] : enumerate(Entry.Parameters)) {
    if (Index < Explicit)
      std::memcpy(&Kernargs[Each.Offset], Values[Index], Each.Size);
    else
      put(Kernargs, Each.Offset, Each.Size, hiddenArgument(Each.Kind, HostcallBuffer));
  }
  writePacket();
  return Error::success();
}

// In the order in which HIP's runtime tests them.
std::optional<Refusal> Dispatch::checkShape() const {
  Dim3 Block = Shape.Block;
  uint64_t Threads = std::max<uint64_t>({Block.X, Block.Y, Block.Z, Block.volume()});
  if (Block.volume() == 0 || Shape.Threads.volume() == 0)
    return Refusal{Refusal::Sizes, "a grid or block size is 0"};
  if (Code.processor().Generation >= 12 && std::max(blocks().Y, blocks().Z) > 1 << 16)
    return Refusal{Refusal::Sizes, "GFX12 has at most 65536 blocks in y and in z"};
  if (unsigned Limit = Code.processor().LdsSize; ldsSize() > Limit)
    return Refusal{Refusal::Lds,
                   "the block needs more than " + std::to_string(Limit >> 10) + " KB of LDS"};
  if (Threads > Entry.MaxThreads)
    return Refusal{Threads > 1024 ? Refusal::Sizes : Refusal::LaunchBounds,
                   "a block of " + Block.str() + " exceeds the kernel's limit of " +
                       std::to_string(Entry.MaxThreads) + " threads"};
  // The runtime would silently launch the required size instead.
  for (auto [Axis, Size] : enumerate(Entry.RequiredBlock))
    if (Size != Block[Axis])
      return Refusal{Refusal::Sizes,
                     "the kernel's metadata requires another block than " + Block.str()};
  return std::nullopt;
}

/// What the device libraries need for a barrier across the grid: its threads, a counter and its blocks.
uint64_t Dispatch::mapGridState() {
  GridState.assign(48, 0);
  put(GridState, 12, 4, 1);
  put(GridState, 24, 8, Shape.Threads.volume());
  put(GridState, 40, 4, blocks().volume());
  return Memory
      .map({GridStateAddress, GridState.size(), GridState.data(), Region::Internal,
            "the grid's state"})
      .Address;
}

uint64_t Dispatch::hiddenArgument(StringRef Kind, uint64_t HostcallBuffer) {
  unsigned Axis = Kind.empty() ? 0 : Kind.back() - 'x';
  if (Kind.starts_with("hidden_block_count_"))
    return Shape.Threads[Axis] / Shape.Block[Axis];
  if (Kind.starts_with("hidden_group_size_"))
    return Shape.Block[Axis];
  if (Kind.starts_with("hidden_remainder_"))
    return Shape.Threads[Axis] % Shape.Block[Axis];
  if (Kind == "hidden_grid_dims")
    return dimensions();
  if (Kind == "hidden_dynamic_lds_size")
    return Shape.DynamicLds;
  if (Kind == "hidden_multigrid_sync_arg")
    return Shape.IsCooperative ? mapGridState() : 0;
  if (Kind == "hidden_hostcall_buffer" && HostcallBuffer)
    return HostcallBuffer;
  for (auto [Index, Service] : enumerate(Services))
    if (Kind == Service.first)
      return Memory
          .map({PacketAddress + (Index + 1) * AbiGap, AbiGap, nullptr, Region::Lacking,
                Service.second})
          .Address;
  // Global offsets are 0.
  return 0;
}

unsigned Dispatch::dimensions() const {
  return Shape.Threads.Z > 1 ? 3 : Shape.Threads.Y > 1 ? 2 : 1;
}

/// An hsa_kernel_dispatch_packet_t.
void Dispatch::writePacket() {
  Packet.assign(64, 0);
  put(Packet, 2, 2, dimensions());
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    put(Packet, 4 + 2 * Axis, 2, Shape.Block[Axis]);
    put(Packet, 12 + 4 * Axis, 4, Shape.Threads[Axis]);
  }
  put(Packet, 24, 4, Entry.Descriptor.private_segment_fixed_size);
  put(Packet, 28, 4, ldsSize());
  put(Packet, 40, 8, KernargAddress);
  Memory.map({PacketAddress, Packet.size(), Packet.data(), Region::Constant, "the packet"});
}

Dim3 Dispatch::blocks() const {
  auto Count = [&](unsigned Axis) { return divideCeil(Shape.Threads[Axis], Shape.Block[Axis]); };
  return Dim3(Count(0), Count(1), Count(2));
}

uint64_t Dispatch::ldsSize() const {
  return uint64_t(Entry.Descriptor.group_segment_fixed_size) + Shape.DynamicLds;
}

void Dispatch::setScalars(Wave &W, Dim3 BlockId) const {
  const kernel_descriptor_t &Descriptor = Entry.Descriptor;
  const struct {
    int32_t Property;
    unsigned Words;
    uint64_t Value;
  } UserRegisters[] = {
      {KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, 4, ScratchDescriptor},
      {KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, 2, PacketAddress},
      {KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, 2, 0},
      {KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, 2, KernargAddress},
      {KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, 2, 0},
      {KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, 2, 0},
      {KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE, 1,
       Descriptor.private_segment_fixed_size},
  };
  unsigned Next = 0;
  for (auto [Property, Words, Value] : UserRegisters)
    if (Descriptor.kernel_code_properties & Property) {
      W.write(Operand::scalar(Next, Words), Value);
      Next += Words;
    }
  if (unsigned Words = AMDHSA_BITS_GET(Descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH)) {
    size_t First = AMDHSA_BITS_GET(Descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_OFFSET);
    for (size_t Word = First; Word < First + Words && Word < Kernargs.size() / 4 && Next < Vcc;
         ++Word)
      std::memcpy(&W.Scalars[Next++], &Kernargs[4 * Word], 4);
    W.Pc += PreloadPrologue;
  }

  if (W.Gpu.Generation >= 12) {
    W.Scalars[Ttmp + 9] = BlockId.X;
    W.Scalars[Ttmp + 7] = BlockId.Z << 16 | BlockId.Y;
    W.Scalars[Ttmp + 8] = (W.Scalars[Ttmp + 8] & ~(31u << 25)) | W.Index << 25;
    return;
  }
  uint32_t Resources = Descriptor.compute_pgm_rsrc2;
  Next = Resources >> 1 & 31; // USER_SGPR_COUNT
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Resources & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << Axis)
      W.Scalars[Next++] = BlockId[Axis];
  Next += AMDHSA_BITS_GET(Resources, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO);
  // The wave's offset into scratch. Each wave has scratch of its own here.
  if (Resources & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT && !W.Gpu.ArchitectedScratch)
    W.Scalars[Next] = 0;
}

void Dispatch::setWorkItemIds(Wave &W, Dim3 Size, Dim3 &Next) const {
  unsigned LastAxis = AMDHSA_BITS_GET(Entry.Descriptor.compute_pgm_rsrc2,
                                      COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID);
  uint32_t Enabled = maskTrailingOnes<uint32_t>(10 * std::min(LastAxis + 1, 3u));
  VectorRegister &Packed = W.vector(0);
  Dim3 Id = Next;
  for (unsigned Lane : W.activeLanes()) {
    Packed[Lane] = (Id.X | Id.Y << 10 | Id.Z << 20) & Enabled;
    if (++Id.X == Size.X)
      Id = Id.Y + 1 == Size.Y ? Dim3(0, 0, Id.Z + 1) : Dim3(0, Id.Y + 1, Id.Z);
  }
  Next = Id;
  for (unsigned Axis = LastAxis + 1; !W.Gpu.PackedWorkItemIds && LastAxis != 0 && Axis-- != 0;)
    for (unsigned Lane : W.activeLanes())
      W.vector(Axis)[Lane] = Packed[Lane] >> 10 * Axis & 1023;
}

void Dispatch::startBlock(Dim3 BlockId, LocalMemory &Lds, std::vector<Wave> &Waves) {
  auto Extent = [&](unsigned Axis) {
    return std::min(Shape.Block[Axis], Shape.Threads[Axis] - BlockId[Axis] * Shape.Block[Axis]);
  };
  Dim3 Size(Extent(0), Extent(1), Extent(2));
  const Processor &Gpu = Code.processor();
  uint64_t ScratchSize =
      Entry.Descriptor.private_segment_fixed_size + (Entry.UsesDynamicStack ? DynamicStack : 0);

  Waves.clear();
  Waves.reserve(divideCeil(Size.volume(), Gpu.WaveSize));
  Dim3 Id(0, 0, 0);
  for (unsigned First = 0; First < Size.volume(); First += Gpu.WaveSize) {
    Wave &W = Waves.emplace_back(Gpu, Memory, Lds, ScratchSize, Waves.size());
    unsigned Lanes = std::min<unsigned>(Gpu.WaveSize, Size.volume() - First);
    W.Pc = ImageAddress + Entry.Entry;
    W.writeMask(Operand::scalar(Exec, 2), maskTrailingOnes<uint64_t>(Lanes));
    setScalars(W, BlockId);
    setWorkItemIds(W, Size, Id);
  }
}

} // namespace wavefold::executor
