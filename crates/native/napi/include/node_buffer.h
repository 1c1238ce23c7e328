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
  return gyre::MakeObject(napi_create_buffer, length, nullptr);
}

inline v8::MaybeLocal<v8::Object> Copy(v8::Isolate*, const char* bytes, size_t length) {
  return gyre::MakeObject(napi_create_buffer_copy, length, bytes, nullptr);
}

inline v8::MaybeLocal<v8::Object> New(v8::Isolate*, v8::Local<v8::String> text,
                                      encoding how = UTF8) {
  return gyre::Call("bytesOf", {text, gyre::Number(how)}).As<v8::Object>();
}

inline v8::MaybeLocal<v8::Uint8Array> New(v8::Isolate*, v8::Local<v8::ArrayBuffer> buffer,
                                          size_t offset, size_t length) {
  return gyre::Call("bufferOver", {buffer, gyre::Number(offset), gyre::Number(length)})
      .As<v8::Uint8Array>();
}

// `release` is called on this thread, and also if this fails.
inline v8::MaybeLocal<v8::Object> New(v8::Isolate*, char* bytes, size_t length,
                                      FreeCallback release, void* hint) {
  struct Loan {
    FreeCallback release;
    void* hint;
    static void End(node_api_basic_env, void* bytes, void* self) {
      std::unique_ptr<Loan> loan(static_cast<Loan*>(self));
      loan->release(static_cast<char*>(bytes), loan->hint);
    }
  };
  Loan* loan = new Loan{release, hint};
  auto buffer = gyre::MakeObject(napi_create_external_buffer, length, bytes, Loan::End, loan);
  if (buffer.IsEmpty()) Loan::End(nullptr, bytes, loan);
  return buffer;
}

// It takes over memory from `malloc`.
inline v8::MaybeLocal<v8::Object> New(v8::Isolate* isolate, char* bytes, size_t length) {
  v8::EscapableHandleScope scope(isolate);
  auto store = v8::ArrayBuffer::NewBackingStore(
      bytes, length, [](void* start, size_t, void*) { std::free(start); }, nullptr);
  v8::Local<v8::ArrayBuffer> memory;
  gyre_addon_buffer_of_store(store.release(), &memory);
  v8::Local<v8::Uint8Array> buffer;
  if (!New(isolate, memory, 0, length).ToLocal(&buffer)) return {};
  return scope.Escape(buffer);
}

}  // namespace node::Buffer

#endif
