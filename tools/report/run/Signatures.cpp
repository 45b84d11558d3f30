#include "tools/report/run/Signatures.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold::run {

static bool fromJSON(const json::Value &From, DataType::Field &To, json::Path At) {
  json::ObjectMapper Keys(From, At);
  return Keys && Keys.map("offset", To.Offset) && Keys.map("type", To.Type);
}

static bool fromJSON(const json::Value &From, DataType &To, json::Path At) {
  json::ObjectMapper Keys(From, At);
  std::string Kind;
  if (!Keys || !Keys.map("kind", Kind))
    return false;
  To.Kind = StringSwitch<DataType::Kinds>(Kind)
                .Case("integer", DataType::Integer)
                .Case("choice", DataType::Choice)
                .Case("float", DataType::Float)
                .Case("bfloat", DataType::BFloat)
                .Case("pointer", DataType::Pointer)
                .Case("array", DataType::Array)
                .Case("record", DataType::Record)
                .Default(DataType::Bytes);
  return Keys.map("size", To.Size) && Keys.mapOptional("element", To.Element) &&
         Keys.mapOptional("fields", To.Fields) && Keys.mapOptional("values", To.Values);
}

static bool fromJSON(const json::Value &From, Signature::Parameter &To, json::Path At) {
  json::ObjectMapper Keys(From, At);
  return Keys && Keys.map("name", To.Name) && Keys.map("type", To.Type);
}

static bool fromJSON(const json::Value &From, Signature &To, json::Path At) {
  json::ObjectMapper Keys(From, At);
  return Keys && Keys.map("parameters", To.Parameters) && Keys.map("block", To.Block) &&
         Keys.map("x_multiple", To.XMultiple);
}

static bool fromJSON(const json::Value &From, Signatures &To, json::Path At) {
  json::ObjectMapper Keys(From, At);
  return Keys && Keys.map("types", To.Types) && Keys.map("kernels", To.Kernels) &&
         Keys.map("variables", To.Variables);
}

Expected<Signatures> Signatures::parse(StringRef Json) {
  return json::parse<Signatures>(Json, "the kernels' types");
}

Signatures::Leaf Signatures::leafAt(TypeId Type, int64_t Offset) const {
  static const DataType Untyped = {DataType::Bytes, 1};
  const DataType &Outer = Types[Type];
  if (Outer.Size == 0 || Outer.Kind == DataType::Bytes)
    return {&Untyped, Offset};
  int64_t Within = mod(Offset, int64_t(Outer.Size)), Start = Offset - Within;
  auto Inside = [&](TypeId Part, int64_t At) {
    Leaf Found = leafAt(Part, Within - At);
    return Leaf{Found.Type, Start + At + Found.Start};
  };
  if (Outer.Kind == DataType::Array)
    return Inside(Outer.Element, 0);
  if (Outer.Kind != DataType::Record)
    return {&Outer, Start};
  // In a union, a float or a pointer is harder to please than an integer.
  Leaf Best = {&Untyped, Offset};
  for (auto [At, Part] : Outer.Fields)
    if (Within - At < Types[Part].Size)
      if (Leaf Found = Inside(Part, At); Found.Type->Kind > Best.Type->Kind)
        Best = Found;
  return Best;
}

} // namespace wavefold::run
