//! Where this build finds the standard library.

use runtime::host::library::Library;

#[cfg(feature = "snapshot")]
pub fn of_this_build() -> Library {
    use engine::script::StaticText;
    use runtime::host::library::File;

    #[repr(C, align(8))]
    struct Aligned<Bytes: ?Sized>(Bytes);

    /// V8 would copy data that is not aligned.
    macro_rules! aligned {
        ($path:literal) => {{
            const DATA: &Aligned<[u8]> = &Aligned(*include_bytes!($path));
            &DATA.0
        }};
    }
    macro_rules! ascii {
        ($text:expr) => {
            // SAFETY: the build script has seen that it is.
            unsafe { StaticText::ascii($text) }
        };
    }
    include!(concat!(env!("OUT_DIR"), "/library.rs"))
}

#[cfg(not(feature = "snapshot"))]
pub fn of_this_build() -> Library {
    Library::OnDisk(concat!(env!("CARGO_MANIFEST_DIR"), "/../../lib").into())
}
