// A `std::vector` of V8's C++ library, which is laid out unlike the addon's.

#ifndef GYRE_VECTOR_H
#define GYRE_VECTOR_H

#include <cstddef>
#include <vector>

namespace gyre {

// It belongs to V8, and can only be read.
template <typename T>
class Vector {
 public:
  using value_type = T;
  using const_iterator = const T*;

  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T* data() const { return start_; }
  const T* begin() const { return start_; }
  const T* end() const { return start_ + size_; }
  const T& front() const { return start_[0]; }
  const T& back() const { return start_[size_ - 1]; }
  const T& operator[](std::size_t index) const { return start_[index]; }
  operator std::vector<T>() const { return std::vector<T>(begin(), end()); }

 private:
  T* start_;
  std::size_t size_;
  [[maybe_unused]] std::size_t capacity_;
};

}  // namespace gyre

#endif
