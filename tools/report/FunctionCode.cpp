#include "tools/report/FunctionCode.h"

namespace wavefold::report {

static Figures figuresOf(const assembly::Cost &Counted) {
  Figures Result = {Counted.Vector, Counted.Scalar + Counted.Branch, Counted.Lds, Counted.Memory};
  Result[Cost] = Counted.cost();
  return Result;
}

FunctionCode::FunctionCode(assembly::ListedFunction Listed, const assembly::TimingModel &Gpu)
    : IsKernel(Listed.IsKernel) {
  assembly::Cost Hot, Inner, Cold;
  for (const assembly::ListedBlock &Block : Listed.Blocks) {
    (Block.IsFallback ? Cold : Hot) += Block.Instructions;
    if (!Block.InnerLoop.empty() && !Block.IsFallback)
      Inner += Block.Instructions;
  }
  InnerLoops = figuresOf(Inner);
  Whole = figuresOf(Hot);
  Whole[Fallback] = Cold.total() - Cold.Other;
  std::tie(Whole[Vgprs], Whole[Sgprs], Whole[Scratch], Whole[Occupancy], Whole[CodeBytes]) =
      std::tie(Listed.Vgprs, Listed.Sgprs, Listed.ScratchBytes, Listed.Occupancy, Listed.CodeBytes);
  assembly::Cycles Estimated = assembly::Estimate(Listed, Gpu).looped();
  Whole[Barriers] = Hot.Barriers;
  Whole[Latency] = Estimated.Latency;
  Whole[Issue] = Estimated.issue();
  Lines = std::move(Listed.Lines);
}

} // namespace wavefold::report
