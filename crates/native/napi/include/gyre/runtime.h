// What node.h and its kin are built on: Node-API, and the methods of `lib/node/process/addons`.

#ifndef GYRE_RUNTIME_H
#define GYRE_RUNTIME_H

#include <bit>
#include <cstring>
#include <initializer_list>

#include "../node_api.h"
#include "../v8.h"

// See `crates/native/napi/src/cpp.rs`.
GYRE_IMPORT napi_env gyre_addon_env();
GYRE_IMPORT napi_value gyre_addon_call(const char* method, size_t, const v8::Local<v8::Value>*);
GYRE_IMPORT bool gyre_addon_has_stopped();
GYRE_IMPORT napi_value gyre_addon_buffer_over(napi_value memory, size_t offset, size_t length);
GYRE_IMPORT napi_value gyre_addon_borrow(void* bytes, size_t, napi_finalize, void* hint);
GYRE_IMPORT void gyre_addon_open_scope();
GYRE_IMPORT void gyre_addon_close_scope(bool has_failed);
GYRE_IMPORT void gyre_addon_destroy_async(double id);

namespace gyre {

using Value = v8::Local<v8::Value>;
using Entry = void (*)(v8::Local<v8::Object> exports, Value module, v8::Local<v8::Context>);

inline Value ToV8(napi_value value) { return std::bit_cast<Value>(value); }
inline napi_value FromV8(Value value) { return std::bit_cast<napi_value>(value); }

// Empty if it throws, or if JavaScript has stopped.
inline Value Call(const char* method, std::initializer_list<Value> arguments) {
  return ToV8(gyre_addon_call(method, arguments.size(), arguments.begin()));
}

inline double ToNumber(Value value, double otherwise) {
  return value.IsEmpty() ? otherwise : value.As<v8::Number>()->Value();
}

inline Value Number(double number) { return v8::Number::New(v8::Isolate::GetCurrent(), number); }

inline v8::Local<v8::String> Name(const char* text) {
  return v8::String::NewFromUtf8(v8::Isolate::GetCurrent(), text, v8::NewStringType::kInternalized)
      .ToLocalChecked();
}

inline Value OptionalText(const char* text) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  if (text == nullptr || *text == '\0') return v8::Undefined(isolate);
  return v8::String::NewFromUtf8(isolate, text).ToLocalChecked();
}

// A worker's last callbacks run after its JavaScript has stopped. They take their values unchecked,
// though no program will see them.
inline Value CallForValue(const char* method, std::initializer_list<Value> arguments) {
  Value result = Call(method, arguments);
  if (!result.IsEmpty() || !gyre_addon_has_stopped()) return result;
  return v8::String::Empty(v8::Isolate::GetCurrent());
}

inline v8::MaybeLocal<v8::Uint8Array> BufferOver(v8::Local<v8::ArrayBuffer> memory, size_t offset,
                                                 size_t length) {
  return ToV8(gyre_addon_buffer_over(FromV8(memory), offset, length)).As<v8::Uint8Array>();
}

// Of zeros, if `bytes` is null.
inline v8::MaybeLocal<v8::Object> CopyToBuffer(const char* bytes, size_t length) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  v8::Local<v8::ArrayBuffer> memory;
  if (length > v8::Uint8Array::kMaxLength ||
      !v8::ArrayBuffer::MaybeNew(isolate, length).ToLocal(&memory)) {
    isolate->ThrowException(v8::Exception::RangeError(Name("Array buffer allocation failed")));
    return {};
  }
  if (bytes != nullptr && length > 0) std::memcpy(memory->Data(), bytes, length);
  return BufferOver(memory, 0, length);
}

}  // namespace gyre

GYRE_IMPORT void gyre_addon_register(gyre::Entry, bool is_context_aware);

#endif
