// `node::Buffer`. As in Node, any view of an array buffer passes for one.

#ifndef GYRE_NODE_BUFFER_H
#define GYRE_NODE_BUFFER_H

#include <cstdlib>

#include "node.h"

namespace node::Buffer {

using FreeCallback = void (*)(char* bytes, void* hint);

inline constexpr size_t kMaxLength = v8::Uint8Array::kMaxLength;

inline bool HasInstance(v8::Local<v8::Value> value) { return value->IsArrayBufferView(); }

inline size_t Length(v8::Local<v8::Value> value) {
  return value.As<v8::ArrayBufferView>()->ByteLength();
}

inline char* Data(v8::Local<v8::Value> value) {
  auto view = value.As<v8::ArrayBufferView>();
  return static_cast<char*>(view->Buffer()->Data()) + view->ByteOffset();
}

inline v8::MaybeLocal<v8::Object> New(v8::Isolate*, size_t length) {
  return gyre::CopyToBuffer(nullptr, length);
}

inline v8::MaybeLocal<v8::Object> Copy(v8::Isolate*, const char* bytes, size_t length) {
  return gyre::CopyToBuffer(bytes, length);
}

inline v8::MaybeLocal<v8::Object> New(v8::Isolate* isolate, v8::Local<v8::String> text,
                                      encoding how = UTF8) {
  gyre::Value bytes = gyre::Call("bytesOf", {text, gyre::Number(how)});
  if (bytes.IsEmpty() && gyre_addon_has_stopped()) return New(isolate, 0);
  return bytes.As<v8::Object>();
}

inline v8::MaybeLocal<v8::Uint8Array> New(v8::Isolate*, v8::Local<v8::ArrayBuffer> memory,
                                          size_t offset, size_t length) {
  return gyre::BufferOver(memory, offset, length);
}

// It takes over memory from `malloc`.
inline v8::MaybeLocal<v8::Object> New(v8::Isolate*, char* bytes, size_t length) {
  auto release = [](void* start, size_t, void*) { std::free(start); };
  auto store = v8::ArrayBuffer::NewBackingStore(bytes, length, release, nullptr);
  v8::Local<v8::ArrayBuffer> memory;
  gyre_addon_buffer_of_store(store.release(), &memory);
  return gyre::BufferOver(memory, 0, length);
}

// `release` is called on this thread.
inline v8::MaybeLocal<v8::Object> New(v8::Isolate*, char* bytes, size_t length,
                                      FreeCallback release, void* hint) {
  using Loan = std::pair<FreeCallback, void*>;
  auto end = [](napi_env, void* start, void* data) {
    std::unique_ptr<Loan> loan(static_cast<Loan*>(data));
    loan->first(static_cast<char*>(start), loan->second);
  };
  napi_value memory = gyre_addon_borrow(bytes, length, end, new Loan(release, hint));
  return gyre::BufferOver(gyre::ToV8(memory).As<v8::ArrayBuffer>(), 0, length);
}

}  // namespace node::Buffer

#endif
