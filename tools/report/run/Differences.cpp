#include "tools/report/run/Differences.h"

#include "executor/state/Type.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace wavefold::run {

static double realOf(const DataType &Type, uint64_t Bits) {
  if (Type.Kind == DataType::BFloat)
    return bit_cast<float>(uint32_t(Bits << 16));
  return executor::Type{executor::Type::Float, unsigned(Type.Size * 8)}.toReal(Bits);
}

bool Difference::isBetweenNaNs() const {
  return Type->isReal() && std::isnan(realOf(*Type, Stock)) && std::isnan(realOf(*Type, Other));
}

bool Difference::isRounding() const {
  if (!Type->isReal())
    return false;
  double A = realOf(*Type, Stock), B = realOf(*Type, Other);
  // A sum that cancels keeps the error of its terms, which are near 1.
  double Scale = std::max({std::abs(A), std::abs(B), 1.0});
  return !std::isfinite(Scale) || std::isnan(A) || std::isnan(B) ||
         std::abs(A - B) <= Scale * (Type->Size == 2 ? 0x1p-4 : 0x1p-10);
}

std::string Difference::str(const Inputs &Data) const {
  auto Show = [&](uint64_t Bits) {
    return Type->isReal() ? formatv("{0:x} ({1})", Bits, format("%.9g", realOf(*Type, Bits))).str()
                          : formatv("{0:x} ({1})", Bits,
                                    SignExtend64(Bits, std::min<uint64_t>(Type->Size * 8, 64)))
                                .str();
  };
  return formatv("byte {0} of {1}: stock {2}, wavefold {3}", At.second, Data.area(At.first).Name,
                 Show(Stock), Show(Other));
}

std::vector<Difference> differencesBetween(const Execution &Stock, const Execution &Other,
                                           const Build &StockCode, const Build &OtherCode,
                                           const Inputs &Data) {
  static const DataType Untyped = {DataType::Bytes, 1};
  std::set<Place> Pages;
  for (const Execution *Each : {&Stock, &Other})
    for (Place Start : make_first_range(Each->Written))
      Pages.insert(Start);

  std::vector<Difference> Found;
  for (Place Start : Pages) {
    auto Contents = [&](const Execution &Own, const Execution &Writer) -> const PageBytes & {
      auto Page = Own.Written.find(Start);
      return Page != Own.Written.end() ? Page->second.After : Writer.Written.at(Start).Before;
    };
    const PageBytes &Left = Contents(Stock, Other), &Right = Contents(Other, Stock);
    std::optional<TypeId> Whole = Data.area(Start.first).Type;
    for (int64_t Byte = 0; Byte < PageSize; ++Byte) {
      if (Left[Byte] == Right[Byte] ||
          (StockCode.holds(support::endian::read64le(&Left[Byte & -8])) &&
           OtherCode.holds(support::endian::read64le(&Right[Byte & -8]))))
        continue;
      Signatures::Leaf Value = {&Untyped, Start.second + Byte};
      if (Whole)
        if (Signatures::Leaf Typed = Data.File.leafAt(*Whole, Value.Start);
            Typed.Type->Size <= 8 && Typed.Start >= Start.second &&
            Typed.Start + int64_t(Typed.Type->Size) <= Start.second + PageSize)
          Value = Typed;
      int64_t Within = Value.Start - Start.second;
      Difference &Next =
          Found.emplace_back(Difference{{Start.first, Value.Start}, Value.Type, 0, 0});
      std::memcpy(&Next.Stock, &Left[Within], Value.Type->Size);
      std::memcpy(&Next.Other, &Right[Within], Value.Type->Size);
      Byte = Within + Value.Type->Size - 1;
    }
  }
  return Found;
}

} // namespace wavefold::run
