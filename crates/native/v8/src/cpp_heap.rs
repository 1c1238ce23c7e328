//! The figures of the C++ heap, which the `v8` crate does not wrap. The types here mirror those of
//! `cppgc/heap-statistics.h`, as V8's own libc++ lays them out.

use std::ffi::c_void;
use std::{ptr, slice};

use engine::{Result, Scope, ToJs, Value, binding, key};

unsafe extern "C" {
    #[link_name = "_ZN2v87CppHeap17CollectStatisticsEN5cppgc14HeapStatistics11DetailLevelE"]
    fn collect_statistics(heap: *const c_void, is_detailed: bool) -> Heap;
    #[link_name = "_ZdlPv"]
    fn operator_delete(memory: *mut c_void);
}

/// `std::vector`
#[repr(C)]
struct Vector<T> {
    start: *mut T,
    length: usize,
    capacity: usize,
}

impl<T> Vector<T> {
    fn items(&self) -> &[T] {
        if self.length == 0 {
            return &[];
        }
        // SAFETY: one that is not empty has this many items.
        unsafe { slice::from_raw_parts(self.start, self.length) }
    }

    fn numbers(&self) -> Vec<T>
    where
        T: Copy,
    {
        self.items().to_vec()
    }
}

impl<T> Drop for Vector<T> {
    fn drop(&mut self) {
        // SAFETY: it owns its items and their memory, which is from `new` or null.
        unsafe {
            (0..self.length).for_each(|index| self.start.add(index).drop_in_place());
            operator_delete(self.start.cast());
        }
    }
}

/// `std::string`. A short one has its bytes in place of the fields, and its length in the last.
#[repr(C)]
struct Text {
    start: *mut u8,
    length: usize,
    capacity: [u8; 8],
}

impl Text {
    fn is_long(&self) -> bool {
        self.capacity[7] & 0x80 != 0
    }

    fn read(&self) -> String {
        let (start, length) = match self.is_long() {
            true => (self.start.cast_const(), self.length),
            false => (ptr::from_ref(self).cast(), self.capacity[7].into()),
        };
        // SAFETY: by the layout above.
        String::from_utf8_lossy(unsafe { slice::from_raw_parts(start, length) }).into_owned()
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        if self.is_long() {
            // SAFETY: it owns the memory, which is from `new`.
            unsafe { operator_delete(self.start.cast()) };
        }
    }
}

#[repr(C)]
struct Sizes {
    committed: usize,
    resident: usize,
    used: usize,
}

#[repr(C)]
struct Objects {
    bytes: usize,
    count: usize,
}

#[repr(C)]
struct Page {
    sizes: Sizes,
    objects: Vector<Objects>,
}

#[repr(C)]
struct Space {
    name: Text,
    sizes: Sizes,
    pages: Vector<Page>,
    bucket_sizes: Vector<usize>,
    free_counts: Vector<usize>,
    free_sizes: Vector<usize>,
}

#[repr(C)]
struct Heap {
    sizes: Sizes,
    _pooled: usize,
    _detail_level: u8,
    spaces: Vector<Space>,
    type_names: Vector<Text>,
}

/// Like `engine::object!`, without a prototype.
macro_rules! record {
    ($scope:ident, { $($name:literal: $value:expr),* $(,)? }) => {{
        let names = [$(key!($scope, $name).into()),*];
        let values = [$(ToJs::to_js($value, $scope)?),*];
        let null = v8::null($scope).into();
        Ok(v8::Object::with_prototype_and_properties($scope, null, &names, &values).into())
    }};
}

fn each<'s, T>(
    scope: &mut Scope<'s, '_>,
    list: &Vector<T>,
    describe: fn(&mut Scope<'s, '_>, &T) -> Result<Value<'s>>,
) -> Result<Vec<Value<'s>>> {
    list.items().iter().map(|item| describe(scope, item)).collect()
}

fn describe_objects<'s>(scope: &mut Scope<'s, '_>, objects: &Objects) -> Result<Value<'s>> {
    record!(scope, { "allocated_bytes": objects.bytes, "object_count": objects.count })
}

fn describe_page<'s>(scope: &mut Scope<'s, '_>, page: &Page) -> Result<Value<'s>> {
    record!(scope, {
        "committed_size_bytes": page.sizes.committed,
        "resident_size_bytes": page.sizes.resident,
        "used_size_bytes": page.sizes.used,
        "object_statistics": each(scope, &page.objects, describe_objects),
    })
}

fn describe_free_list<'s>(scope: &mut Scope<'s, '_>, space: &Space) -> Result<Value<'s>> {
    record!(scope, {
        "bucket_size": space.bucket_sizes.numbers(),
        "free_count": space.free_counts.numbers(),
        "free_size": space.free_sizes.numbers(),
    })
}

fn describe_space<'s>(scope: &mut Scope<'s, '_>, space: &Space) -> Result<Value<'s>> {
    record!(scope, {
        "name": space.name.read(),
        "committed_size_bytes": space.sizes.committed,
        "resident_size_bytes": space.sizes.resident,
        "used_size_bytes": space.sizes.used,
        "page_stats": each(scope, &space.pages, describe_page),
        "free_list_stats": describe_free_list(scope, space),
    })
}

#[binding]
fn cpp_heap_statistics<'s>(scope: &mut Scope<'s, '_>, is_detailed: bool) -> Result<Value<'s>> {
    let heap = ptr::from_ref(scope.get_cpp_heap().expect("every isolate has a C++ heap"));
    // SAFETY: the heap is this isolate's. Both languages return a struct of this size in memory.
    let heap = unsafe { collect_statistics(heap.cast(), is_detailed) };
    record!(scope, {
        "committed_size_bytes": heap.sizes.committed,
        "resident_size_bytes": heap.sizes.resident,
        "used_size_bytes": heap.sizes.used,
        "space_statistics": each(scope, &heap.spaces, describe_space),
        "type_names": Vec::from_iter(heap.type_names.items().iter().map(Text::read)),
        "detail_level": if is_detailed { "detailed" } else { "brief" },
    })
}
