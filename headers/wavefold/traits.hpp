// The little of <type_traits> that the other headers need, as hipRTC has no standard library.
#pragma once

namespace wavefold {
namespace detail {

template <bool Condition> struct require {};
template <> struct require<true> {
  using type = int;
};
/// As a template parameter, `enable_if<C> = 0` removes an overload unless C holds.
template <bool Condition> using enable_if = typename require<Condition>::type;

} // namespace detail
} // namespace wavefold
