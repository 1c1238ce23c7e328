//! The ICU that V8 contains.

unsafe extern "C" {
    safe fn u_getVersion_78(version: &mut [u8; 4]);
    safe fn u_getUnicodeVersion_78(version: &mut [u8; 4]);
}

/// The versions of ICU and of Unicode.
pub fn icu_versions() -> [String; 2] {
    [u_getVersion_78, u_getUnicodeVersion_78].map(|read| {
        let mut version = [0; 4];
        read(&mut version);
        format!("{}.{}", version[0], version[1])
    })
}
