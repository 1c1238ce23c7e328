#ifndef GYRE_V8_CONTAINER_H
#define GYRE_V8_CONTAINER_H

// V8 cannot call the addon's `std::function`.
inline v8::MaybeLocal<v8::Array> v8::Array::New(Local<Context>, size_t length,
                                                std::function<MaybeLocal<Value>()> next) {
  Isolate* isolate = internal::Internals::GetCurrentIsolate();
  LocalVector<Value> elements(isolate, length);
  for (auto& element : elements) {
    if (!next().ToLocal(&element)) return {};
  }
  return New(isolate, elements.data(), length);
}

#endif
