// Graphs. A node can depend only on older ones, so the nodes run in the order in which they were added.
#include "executor/runtime/api/Copies.h"
#include "executor/runtime/api/Handles.h"
#include "executor/runtime/api/Launches.h"

using wavefold::executor::Dim3;

namespace wavefold::runtime {
namespace {

struct ReadyGraph {
  /// Shared with the graphs that have captured a launch of this one.
  std::shared_ptr<const Graph> Of;
};

/// hipKernelNodeParams
struct KernelNode {
  Dim3 Block;
  void **Extra;
  const void *Handle;
  Dim3 Grid;
  void **Arguments;
  unsigned DynamicLds;
};

/// A node's handle is its number.
Status addNode(uintptr_t *Node, Graph *To, Work Next) {
  auto Gpu = Device::get();
  if (!Node || !isLive(To))
    return InvalidValue;
  To->Nodes.push_back(std::move(Next));
  return storeResult(Node, To->Nodes.size());
}

} // namespace

HIP_EXPORT Answer hipGraphCreate(Graph **Result, unsigned Flags) {
  return Flags ? InvalidValue : create(Result, {});
}
HIP_EXPORT Answer hipGraphDestroy(Graph *Old) { return destroy(Old, InvalidValue); }

HIP_EXPORT Answer hipGraphAddKernelNode(uintptr_t *Node, Graph *To, const void *, size_t,
                                        const KernelNode *Given) {
  if (!Given)
    return InvalidValue;
  Work Launch;
  Status Refused = planLaunch(
      {Given->Handle, Given->Grid, Given->Block, Given->DynamicLds, Given->Arguments, Given->Extra},
      Launch);
  return Refused ? Refused : addNode(Node, To, std::move(Launch));
}
HIP_EXPORT Answer hipGraphAddMemcpyNode1D(uintptr_t *Node, Graph *To, const void *, size_t,
                                          void *Target, const void *Source, size_t Size,
                                          Direction Way) {
  return addNode(Node, To, [=] { return copyNow(Target, Source, Size, Way); });
}

HIP_EXPORT Answer hipGraphInstantiateWithFlags(ReadyGraph **Result, Graph *From, uint64_t) {
  return isLive(From) ? create(Result, {std::make_shared<Graph>(*From)}) : InvalidValue;
}
HIP_EXPORT Answer hipGraphInstantiate(ReadyGraph **Result, Graph *From) {
  return hipGraphInstantiateWithFlags(Result, From, 0);
}
HIP_EXPORT Answer hipGraphExecDestroy(ReadyGraph *Old) { return destroy(Old, InvalidValue); }

HIP_EXPORT Answer hipGraphExecUpdate(ReadyGraph *Ready, Graph *From, uintptr_t *Node,
                                     int *Outcome) {
  constexpr int TopologyChanged = 2;
  if (!isLive(Ready) || !isLive(From) || !Node || !Outcome)
    return InvalidValue;
  bool Fits = Ready->Of->Nodes.size() == From->Nodes.size();
  std::tie(*Node, *Outcome) = std::pair(0, Fits ? 0 : TopologyChanged);
  if (Fits)
    Ready->Of = std::make_shared<Graph>(*From);
  return require(Fits, GraphExecUpdateFailure);
}

HIP_EXPORT Answer hipGraphLaunch(ReadyGraph *Ready, Stream *Queue) {
  if (!isLive(Ready))
    return InvalidValue;
  return enqueue(Queue, [Whole = Ready->Of] {
    for (const Work &Node : Whole->Nodes)
      if (Status Failure = Node())
        return Failure;
    return Success;
  });
}
HIP_PER_THREAD(hipGraphLaunch);

} // namespace wavefold::runtime
