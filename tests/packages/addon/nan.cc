// An addon for node-gyp.test.js, on nan and on V8's C++ API. It favours what crosses between V8's C++
// library and its own.

#include <nan.h>
#include <v8-profiler.h>

#include <atomic>
#include <string>
#include <string_view>

using namespace v8;

static std::atomic<int> held;

static Local<String> Text(const std::string& text) { return Nan::New(text).ToLocalChecked(); }

static Local<Array> List(std::initializer_list<Local<Value>> items) {
  auto next = items.begin();
  return Array::New(Nan::GetCurrentContext(), items.size(), [&] { return *next++; })
      .ToLocalChecked();
}

NAN_METHOD(blocksHeld) { info.GetReturnValue().Set(held.load()); }

// Classes

class Counter : public node::ObjectWrap {
 public:
  static void New(const FunctionCallbackInfo<Value>& info) { (new Counter)->Wrap(info.This()); }
  static void Increment(const FunctionCallbackInfo<Value>& info) {
    info.GetReturnValue().Set(++Unwrap<Counter>(info.This())->count_);
  }

 private:
  Counter() { held++; }
  ~Counter() override { held--; }
  int count_ = 0;
};

// Work on the pool

class Square : public Nan::AsyncWorker {
 public:
  Square(int value, Local<Function> callback)
      : AsyncWorker(new Nan::Callback(callback), "square"), value_(value) {}
  void Execute() override { value_ *= value_; }
  void HandleOKCallback() override {
    // As addons do, it takes for granted that values can be made, even while a worker is stopping.
    Isolate* isolate = Isolate::GetCurrent();
    Local<Value> results[] = {
        Nan::New(value_),
        Nan::CopyBuffer("copy", 4).ToLocalChecked(),
        Nan::NewBuffer(strdup("lent"), 4, [](char* it, void*) { free(it); }, nullptr).ToLocalChecked(),
        node::TryEncode(isolate, "text", 4).ToLocalChecked(),
        node::UVException(isolate, UV_EIO, "read"),
    };
    callback->Call(std::size(results), results, async_resource);
  }

 private:
  int value_;
};

NAN_METHOD(square) {
  Nan::AsyncQueueWorker(new Square(Nan::To<int>(info[0]).FromJust(), info[1].As<Function>()));
}

NAN_METHOD(callInResource) {
  node::AsyncResource resource(info.GetIsolate(), info[0].As<Object>(), "addon");
  Local<Value> id = Nan::New(resource.get_async_id()), result;
  if (resource.MakeCallback("run", 1, &id).ToLocal(&result)) info.GetReturnValue().Set(result);
}

// Bytes and text

NAN_METHOD(buffers) {
  held++;
  auto release = [](char* bytes, void*) { held--, delete[] bytes; };
  info.GetReturnValue().Set(List({
      Nan::CopyBuffer(node::Buffer::Data(info[0]), node::Buffer::Length(info[0])).ToLocalChecked(),
      Nan::NewBuffer(strdup("given"), 5).ToLocalChecked(),
      Nan::NewBuffer(new char[4]{'l', 'e', 'n', 't'}, 4, release, nullptr).ToLocalChecked(),
      node::Buffer::New(info.GetIsolate(), Text("6869"), node::HEX).ToLocalChecked(),
  }));
}

NAN_METHOD(recode) {
  Isolate* isolate = info.GetIsolate();
  auto from = node::ParseEncoding(isolate, info[1]), to = node::ParseEncoding(isolate, info[2]);
  char room[4];
  ssize_t length = node::DecodeWrite(isolate, room, sizeof room, info[0], from);
  info.GetReturnValue().Set(List({node::TryEncode(isolate, room, length, to).ToLocalChecked(),
                                  Nan::New<Number>(node::DecodeBytes(isolate, info[0], from))}));
}

NAN_METHOD(ownMemory) {
  held++;
  auto release = [](void* bytes, size_t, void*) { held--, free(bytes); };
  // One that is never used is freed by its `unique_ptr`.
  ArrayBuffer::NewBackingStore(info.GetIsolate(), 100);
  auto store = ArrayBuffer::NewBackingStore(strdup("own"), 3, release, nullptr);
  info.GetReturnValue().Set(ArrayBuffer::New(info.GetIsolate(), std::move(store)));
}

NAN_METHOD(alias) {
  Isolate* isolate = info.GetIsolate();
  if (info[0]->IsSharedArrayBuffer()) {
    auto store = info[0].As<SharedArrayBuffer>()->GetBackingStore();
    info.GetReturnValue().Set(SharedArrayBuffer::New(isolate, store));
  } else {
    info.GetReturnValue().Set(ArrayBuffer::New(isolate, info[0].As<ArrayBuffer>()->GetBackingStore()));
  }
}

// Values

NAN_METHOD(parse) {
  Local<Value> result;
  if (Nan::JSON().Parse(info[0].As<String>()).ToLocal(&result)) info.GetReturnValue().Set(result);
}

NAN_METHOD(point) {
  std::string_view names[] = {"x", "second"};
  MaybeLocal<Value> values[] = {info[0], info[1]};
  auto shape = DictionaryTemplate::New(info.GetIsolate(), names);
  info.GetReturnValue().Set(shape->NewInstance(Nan::GetCurrentContext(), values));
}

// By the names and types that Node's V8 has.
NAN_METHOD(withAccessor) {
  static int stored;
  auto get = [](Local<Name>, const PropertyCallbackInfo<Value>& info) {
    info.GetReturnValue().Set(List({Nan::New(stored), info.HolderV2()->GetPrototypeV2()}));
  };
  auto set = [](Local<Name>, Local<Value> value, const PropertyCallbackInfo<void>&) {
    stored = Nan::To<int>(value).FromJust();
  };
  auto shape = ObjectTemplate::New(info.GetIsolate());
  shape->SetNativeDataProperty(Text("first"), get, set);
  Local<Object> object = Nan::NewInstance(shape).ToLocalChecked();
  object->SetNativeDataProperty(Nan::GetCurrentContext(), Text("second"), get, set).Check();
  object->SetPrototypeV2(Nan::GetCurrentContext(), info[0]).Check();
  info.GetReturnValue().Set(object);
}

NAN_METHOD(runFromCache) {
  using Cache = ScriptCompiler::CachedData;
  Local<Context> context = Nan::GetCurrentContext();
  auto script = Script::Compile(context, info[0].As<String>()).ToLocalChecked();
  std::unique_ptr<Cache> made(ScriptCompiler::CreateCodeCache(script->GetUnboundScript()));
  auto* copy = static_cast<uint8_t*>(memcpy(new uint8_t[made->length], made->data, made->length));
  ScriptCompiler::Source source(info[0].As<String>(), new Cache(copy, made->length, Cache::BufferOwned));
  script = ScriptCompiler::Compile(context, &source, ScriptCompiler::kConsumeCodeCache).ToLocalChecked();
  info.GetReturnValue().Set(
      List({script->Run(context).ToLocalChecked(), Nan::New(source.GetCachedData()->rejected)}));
}

NAN_METHOD(errors) {
  Isolate* isolate = info.GetIsolate();
  info.GetReturnValue().Set(List({node::ErrnoException(isolate, ENOENT, "open", nullptr, "a"),
                                  node::UVException(isolate, UV_EXDEV, "rename", nullptr, "a", "b")}));
}

NAN_METHOD(callFatally) {
  Nan::TryCatch caught;
  if (Nan::Call(info[0].As<Function>(), info.This(), 0, nullptr).IsEmpty()) Nan::FatalException(caught);
}

// Profiles. Each gives the names of the functions that it saw while it called its argument.

static void AddNames(const CpuProfileNode* node, std::string& names) {
  names += std::string(node->GetFunctionNameStr()) + " ";
  for (int at = 0; at < node->GetChildrenCount(); at++) AddNames(node->GetChild(at), names);
}

static CpuProfiler* profiler;

NAN_METHOD(takeSample) { CpuProfiler::CollectSample(info.GetIsolate()); }

NAN_METHOD(profileTime) {
  profiler = CpuProfiler::New(info.GetIsolate());
  auto started = profiler->Start(Text("test"), CpuProfilingOptions());
  Nan::Call(info[0].As<Function>(), info.This(), 0, nullptr);
  CpuProfile* profile = profiler->Stop(started.id);
  std::string names;
  AddNames(profile->GetTopDownRoot(), names);
  profile->Delete();
  profiler->Dispose();
  info.GetReturnValue().Set(Text(names));
}

static void AddNames(const AllocationProfile::Node* node, std::string& names, size_t& count) {
  if (!node->allocations.empty()) names += *Nan::Utf8String(node->name) + std::string(" ");
  for (auto& allocation : node->allocations) count += allocation.count;
  for (auto* child : node->children) AddNames(child, names, count);
}

NAN_METHOD(profileHeap) {
  HeapProfiler* heap = info.GetIsolate()->GetHeapProfiler();
  heap->StartSamplingHeapProfiler(256);
  Nan::Call(info[0].As<Function>(), info.This(), 0, nullptr);
  std::unique_ptr<AllocationProfile> profile(heap->GetAllocationProfile());
  std::string names;
  size_t count = 0;
  AddNames(profile->GetRootNode(), names, count);
  std::vector<AllocationProfile::Sample> samples = profile->GetSamples();
  heap->StopSamplingHeapProfiler();
  info.GetReturnValue().Set(List({Text(names), Nan::New(count > 0 && !samples.empty())}));
}

NAN_METHOD(sayGoodbye) {
  static char line[] = "goodbye";
  node::AddEnvironmentCleanupHook(info.GetIsolate(), [](void* line) { puts((char*)line); }, line);
}

NAN_MODULE_INIT(Initialize) {
  auto counter = FunctionTemplate::New(Isolate::GetCurrent(), Counter::New);
  counter->InstanceTemplate()->SetInternalFieldCount(1);
  NODE_SET_PROTOTYPE_METHOD(counter, "increment", Counter::Increment);
  Nan::Set(target, Text("Counter"), Nan::GetFunction(counter).ToLocalChecked());
  NODE_DEFINE_CONSTANT(target, ENOENT);
  NAN_EXPORT(target, alias);
  NAN_EXPORT(target, blocksHeld);
  NAN_EXPORT(target, buffers);
  NAN_EXPORT(target, callFatally);
  NAN_EXPORT(target, callInResource);
  NAN_EXPORT(target, errors);
  NAN_EXPORT(target, ownMemory);
  NAN_EXPORT(target, parse);
  NAN_EXPORT(target, point);
  NAN_EXPORT(target, profileHeap);
  NAN_EXPORT(target, profileTime);
  NAN_EXPORT(target, recode);
  NAN_EXPORT(target, runFromCache);
  NAN_EXPORT(target, sayGoodbye);
  NAN_EXPORT(target, square);
  NAN_EXPORT(target, takeSample);
  NAN_EXPORT(target, withAccessor);
}

NAN_MODULE_WORKER_ENABLED(nan, Initialize)
