// `node::ObjectWrap`: a C++ object that lives as long as a JavaScript object does.

#ifndef GYRE_NODE_OBJECT_WRAP_H
#define GYRE_NODE_OBJECT_WRAP_H

#include <cassert>

#include "v8.h"

namespace node {

class ObjectWrap {
 public:
  ObjectWrap() = default;
  ObjectWrap(const ObjectWrap&) = delete;
  ObjectWrap& operator=(const ObjectWrap&) = delete;
  virtual ~ObjectWrap() { object_.Reset(); }

  template <class Wrapper>
  static Wrapper* Unwrap(v8::Local<v8::Object> object) {
    void* field = object->GetAlignedPointerFromInternalField(0, v8::kEmbedderDataTypeTagDefault);
    return static_cast<Wrapper*>(static_cast<ObjectWrap*>(field));
  }

  v8::Local<v8::Object> handle(v8::Isolate* isolate = v8::Isolate::GetCurrent()) {
    return object_.Get(isolate);
  }
  v8::Persistent<v8::Object>& persistent() { return object_; }

 protected:
  // The object needs an internal field.
  void Wrap(v8::Local<v8::Object> object) {
    object->SetAlignedPointerInInternalField(0, this, v8::kEmbedderDataTypeTagDefault);
    object_.Reset(v8::Isolate::GetCurrent(), object);
    MakeWeak();
  }

  void MakeWeak() { object_.SetWeak(this, OnCollected, v8::WeakCallbackType::kParameter); }

  // Each keeps the object from being collected, until `Unref`.
  virtual void Ref() {
    if (refs_++ == 0) object_.ClearWeak();
  }
  virtual void Unref() {
    if (--refs_ == 0) MakeWeak();
  }

  int refs_ = 0;

 private:
  static void OnCollected(const v8::WeakCallbackInfo<ObjectWrap>& info) {
    info.GetParameter()->object_.Reset();
    delete info.GetParameter();
  }

  v8::Persistent<v8::Object> object_;
};

}  // namespace node

#endif
