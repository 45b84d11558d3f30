// All work is done in the order of the calls, which every stream and every graph allows.
#pragma once

#include "executor/runtime/api/Api.h"

namespace wavefold::runtime {

struct Stream;
struct Event;

using Work = std::function<Status()>;
struct Graph {
  std::vector<Work> Nodes;
};

Status checkStream(const Stream *Queue);
bool isCapturing(Stream *Queue);
/// Does the work at once, or adds it to the graph that the stream is capturing.
Status enqueue(Stream *Queue, Work Next);
Status record(Event *Mark, Stream *Queue);

} // namespace wavefold::runtime
