// Objects that the program holds by their address, which may be stale or made up.
#pragma once

#include "executor/runtime/api/Api.h"

#include <set>

namespace wavefold::runtime {

template <class T> std::set<const T *> &live() {
  static auto *Handles = new std::set<const T *>;
  return *Handles;
}

template <class T> Status create(T **Handle, T Value) {
  auto Gpu = Device::get();
  if (Handle)
    live<T>().insert(*Handle = new T(std::move(Value)));
  return require(Handle);
}

template <class T> bool isLive(const T *Handle) {
  auto Gpu = Device::get();
  return live<T>().count(Handle);
}

template <class T> Status destroy(T *Handle, Status Otherwise = InvalidHandle) {
  auto Gpu = Device::get();
  if (!live<T>().erase(Handle))
    return Otherwise;
  delete Handle;
  return Success;
}

} // namespace wavefold::runtime
