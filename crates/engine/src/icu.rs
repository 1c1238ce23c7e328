//! The ICU that V8 contains.

use std::ffi::{CStr, c_char};

use gyre_icu_data as _;

unsafe extern "C" {
    safe fn u_getVersion_78(version: &mut [u8; 4]);
    safe fn u_getUnicodeVersion_78(version: &mut [u8; 4]);
    safe fn ulocdata_getCLDRVersion_78(version: &mut [u8; 4], status: &mut i32);
    safe fn ucal_getTZDataVersion_78(status: &mut i32) -> *const c_char;
    fn u_setDataDirectory_78(folder: *const c_char);
}

/// Has ICU look in `folder` too. Call it before V8 starts.
pub fn set_icu_data_folder(folder: &CStr) {
    // SAFETY: ICU copies the string, and no other thread uses ICU yet.
    unsafe { u_setDataDirectory_78(folder.as_ptr()) };
}

/// The versions of ICU, Unicode, CLDR and the time zones. The last two are read from ICU's data.
pub fn icu_versions() -> [String; 4] {
    let mut status = 0;
    let [mut icu, mut unicode, mut cldr] = [[0; 4]; 3];
    u_getVersion_78(&mut icu);
    u_getUnicodeVersion_78(&mut unicode);
    ulocdata_getCLDRVersion_78(&mut cldr, &mut status);
    let zones = ucal_getTZDataVersion_78(&mut status);
    // Below zero are warnings.
    assert!(status <= 0, "ICU cannot read its data: error {status}");
    // SAFETY: the call succeeded, so this is a static C string.
    let zones = unsafe { CStr::from_ptr(zones) }.to_string_lossy().into_owned();
    let [icu, unicode, cldr] =
        [icu, unicode, cldr].map(|[major, minor, ..]| format!("{major}.{minor}"));
    [icu, unicode, cldr, zones]
}
