// The job's arrays from files on one device. All its workers read them.
#pragma once

#include "device/device.hpp"
#include "equation/expr.hpp"

namespace gpusolve {

class DeviceData {
 public:
  DeviceData() = default;
  DeviceData(const Graph& graph, Device& device) {
    std::vector<gs::DataArray> arrays = graph.arrays();
    for (gs::DataArray& array : arrays)
      array.values = copy(array.values, static_cast<std::size_t>(array.rows) * array.columns, device);
    if (!arrays.empty()) arrays_ = copy(arrays.data(), arrays.size(), device);
  }

  const gs::DataArray* arrays() const { return arrays_; }

 private:
  template <class T>
  const T* copy(const T* values, std::size_t count, Device& device) {
    std::byte* memory = memory_.emplace_back(device.allocate(count * sizeof(T))).get();
    device.upload(memory, values, count * sizeof(T));
    return reinterpret_cast<const T*>(memory);
  }

  std::vector<Memory> memory_;
  const gs::DataArray* arrays_ = nullptr;
};

}  // namespace gpusolve
