#ifndef GYRE_V8_PROFILER_H
#define GYRE_V8_PROFILER_H

#include <time.h>

// V8 takes a `unique_ptr` as it does a plain pointer, and frees it by its virtual destructor.
namespace gyre {

V8_EXPORT v8::CpuProfilingResult Start(v8::CpuProfiler*, v8::Local<v8::String>,
                                       v8::CpuProfilingOptions, v8::DiscardedSamplesDelegate*)
    __asm__("_ZN2v811CpuProfiler5StartENS_5LocalINS_6StringEEENS_19CpuProfilingOptionsENSt4__Cr"
            "10unique_ptrINS_24DiscardedSamplesDelegateENS5_14default_deleteIS7_EEEE");
V8_EXPORT v8::CpuProfilingResult Start(v8::CpuProfiler*, v8::CpuProfilingOptions,
                                       v8::DiscardedSamplesDelegate*)
    __asm__("_ZN2v811CpuProfiler5StartENS_19CpuProfilingOptionsENSt4__Cr"
            "10unique_ptrINS_24DiscardedSamplesDelegateENS2_14default_deleteIS4_EEEE");

}  // namespace gyre

inline v8::CpuProfilingResult v8::CpuProfiler::Start(
    CpuProfilingOptions options, std::unique_ptr<DiscardedSamplesDelegate> delegate) {
  return gyre::Start(this, std::move(options), delegate.release());
}

inline v8::CpuProfilingResult v8::CpuProfiler::Start(
    Local<String> title, CpuProfilingOptions options,
    std::unique_ptr<DiscardedSamplesDelegate> delegate) {
  return gyre::Start(this, title, std::move(options), delegate.release());
}

inline v8::CpuProfilingStatus v8::CpuProfiler::StartProfiling(
    Local<String> title, CpuProfilingOptions options,
    std::unique_ptr<DiscardedSamplesDelegate> delegate) {
  return Start(title, std::move(options), std::move(delegate)).status;
}

// `v8::base::TimeTicks::Now()`, the clock of the samples. No header has it, but Node exports it, so
// profilers declare it themselves. Our V8 hides it.
extern "C" __attribute__((used, visibility("hidden"))) inline int64_t _ZN2v84base9TimeTicks3NowEv() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1'000 + 1;
}

#endif
