// The types of a file's kernels and variables, which the plugin writes as JSON under `signatures=`.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace wavefold::run {

/// A row of Signatures::Types.
using TypeId = uint64_t;

struct DataType {
  /// Bytes stands for void and whatever else says nothing. A Choice is a bool or an enum.
  enum Kinds { Bytes, Integer, Choice, Float, BFloat, Pointer, Array, Record } Kind = Bytes;
  uint64_t Size = 0;
  /// Of a pointer or an array.
  TypeId Element = 0;
  struct Field {
    uint64_t Offset = 0;
    TypeId Type = 0;
  };
  /// Those of a union overlap.
  std::vector<Field> Fields = {};
  std::vector<int64_t> Values = {};

  bool isReal() const { return Kind == Float || Kind == BFloat; }
};

struct Signature {
  struct Parameter {
    std::string Name;
    TypeId Type = 0;
  };
  std::vector<Parameter> Parameters;
  /// The declared shape, with 0 for a size that it leaves open.
  std::vector<uint64_t> Block = {0, 0, 0};
  uint64_t XMultiple = 1;
};

struct Signatures {
  static llvm::Expected<Signatures> parse(llvm::StringRef Json);

  /// The number or pointer that holds a byte of an array of \p Type, and where that starts.
  struct Leaf {
    const DataType *Type;
    int64_t Start;
  };
  Leaf leafAt(TypeId Type, int64_t Offset) const;

  std::vector<DataType> Types;
  /// By symbol. The variables are those that the source gives no value.
  std::map<std::string, Signature> Kernels;
  std::map<std::string, TypeId> Variables;
};

} // namespace wavefold::run
