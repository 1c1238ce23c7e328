#ifndef GYRE_V8_SCRIPT_H
#define GYRE_V8_SCRIPT_H

#include <cstring>

// V8 frees the bytes that it owns, so they move to its allocator.
inline v8::ScriptCompiler::CachedData::CachedData(const uint8_t* bytes, int size,
                                                  BufferPolicy policy)
    : data(bytes), length(size), rejected(false), buffer_policy(policy) {
  if (policy == BufferOwned) {
    data = static_cast<uint8_t*>(std::memcpy(gyre_addon_new(size), bytes, size));
    delete[] bytes;
  }
}

#endif
