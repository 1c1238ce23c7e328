// Backing stores, whose smart pointers V8's C++ library counts and passes in its own way.

#ifndef GYRE_V8_ARRAY_BUFFER_H
#define GYRE_V8_ARRAY_BUFFER_H

// Takes a share in a buffer's store, until it is released.
GYRE_IMPORT void* gyre_addon_share_store(const v8::ArrayBufferBase*, v8::BackingStore**);
GYRE_IMPORT void gyre_addon_release_store(void* share);

// Makes a buffer, which owns the store from then on.
GYRE_IMPORT void gyre_addon_buffer_of_store(v8::BackingStore*, void* result);

// V8 returns a `unique_ptr` as it does a plain pointer.
#define GYRE_NEW_BACKING_STORE(Class, symbol) \
  GYRE_IMPORT v8::BackingStore* gyre_new_store_of_##Class( \
      v8::Isolate*, size_t, v8::BackingStoreInitializationMode, v8::BackingStoreOnFailureMode) \
      __asm__(symbol "PNS_7IsolateEmNS_30BackingStoreInitializationModeENS_25BackingStoreOnFailureModeE"); \
  GYRE_IMPORT v8::BackingStore* gyre_adopt_store_of_##Class( \
      void*, size_t, v8::BackingStore::DeleterCallback, void*) __asm__(symbol "PvmPFvS1_mS1_ES1_"); \
  inline std::unique_ptr<v8::BackingStore> v8::Class::NewBackingStore( \
      Isolate* isolate, size_t length, BackingStoreInitializationMode filling, \
      BackingStoreOnFailureMode on_failure) { \
    return std::unique_ptr<BackingStore>( \
        gyre_new_store_of_##Class(isolate, length, filling, on_failure)); \
  } \
  inline std::unique_ptr<v8::BackingStore> v8::Class::NewBackingStore( \
      void* bytes, size_t length, BackingStore::DeleterCallback deleter, void* data) { \
    return std::unique_ptr<BackingStore>(gyre_adopt_store_of_##Class(bytes, length, deleter, data)); \
  }

GYRE_NEW_BACKING_STORE(ArrayBuffer, "_ZN2v811ArrayBuffer15NewBackingStoreE")
GYRE_NEW_BACKING_STORE(SharedArrayBuffer, "_ZN2v817SharedArrayBuffer15NewBackingStoreE")

inline std::shared_ptr<v8::BackingStore> v8::ArrayBufferBase::GetBackingStore() {
  BackingStore* store;
  void* share = gyre_addon_share_store(this, &store);
  return {store, [share](BackingStore*) { gyre_addon_release_store(share); }};
}

namespace gyre {

// V8 cannot take over the addon's pointer. It gets a second store over the same bytes, which holds it.
template <typename Buffer>
v8::Local<Buffer> ShareWithV8(std::shared_ptr<v8::BackingStore> store) {
  using Share = std::shared_ptr<v8::BackingStore>;
  auto release = [](void*, size_t, void* share) { delete static_cast<Share*>(share); };
  auto second =
      Buffer::NewBackingStore(store->Data(), store->ByteLength(), release, new Share(store));
  v8::Local<Buffer> buffer;
  gyre_addon_buffer_of_store(second.release(), &buffer);
  return buffer;
}

}  // namespace gyre

inline v8::Local<v8::ArrayBuffer> v8::ArrayBuffer::New(Isolate*,
                                                       std::shared_ptr<BackingStore> store) {
  return gyre::ShareWithV8<ArrayBuffer>(std::move(store));
}

inline v8::Local<v8::SharedArrayBuffer> v8::SharedArrayBuffer::New(
    Isolate*, std::shared_ptr<BackingStore> store) {
  return gyre::ShareWithV8<SharedArrayBuffer>(std::move(store));
}

#endif
