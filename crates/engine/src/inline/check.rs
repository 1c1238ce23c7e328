//! Compares what `inline` reads with what V8's API says of the same values.

use std::cell::Cell;

use super::{
    BASE_POINTER_OFFSET, BYTE_LENGTH_OFFSET, Call, EXTERNAL_POINTER_OFFSET, array_field,
    bytes_on_heap, latin1, named_property_count, number, small_integer, string, word,
};
use crate::memory::LARGEST_ON_HEAP;
use crate::{Scope, Value};

type Check = fn(&mut Scope) -> bool;

/// Each relies on those before it, and follows no pointer until it has seen that it is one.
const CHECKS: [(&str, Check); 7] = [
    ("small integers", small_integers),
    ("instance types", instance_types),
    ("strings", strings),
    ("maps", maps),
    ("typed arrays", arrays_off_heap),
    ("typed arrays on the heap", arrays_on_heap),
    ("the frame of a call", frames),
];

/// Fails with a message that names the first layout that is not this V8's.
pub fn check_layouts(scope: &mut Scope) -> Result<(), String> {
    let Some((what, _)) = CHECKS.iter().find(|(_, holds)| !holds(scope)) else { return Ok(()) };
    let version = v8::V8::get_version();
    Err(format!(
        "V8 {version} does not lay out {what} as crates/engine/src/inline.rs expects. \
         Link the pinned library, or correct the constants there from V8's headers."
    ))
}

fn evaluate<'s>(scope: &Scope<'s, '_>, source: &str) -> Value<'s> {
    let script = v8::String::new(scope, source).and_then(|it| v8::Script::compile(scope, it, None));
    script.and_then(|script| script.run(scope)).expect("a sample is valid JavaScript")
}

fn small_integers(scope: &mut Scope) -> bool {
    let integer = |it| small_integer(v8::Integer::new(scope, it).into()) == Some(it);
    [0, 1, -1, i32::MIN, i32::MAX].into_iter().all(integer)
        && number(evaluate(scope, "0.5")) == Some(0.5)
}

fn instance_types(scope: &mut Scope) -> bool {
    let strings = ["''", "'a'", "'\\u0100'", "'a'.repeat(40)", "'ab'.repeat(40).slice(1)"];
    let others = ["Symbol()", "0.5", "1n", "null", "true", "({})", "[]", "new String('a')"];
    strings.into_iter().all(|it| string(evaluate(scope, it)).is_some())
        && others.into_iter().all(|it| string(evaluate(scope, it)).is_none())
}

fn strings(scope: &mut Scope) -> bool {
    let reads_as = |string: Value, expected: Option<&[u8]>| {
        // SAFETY: the characters are compared at once.
        unsafe { latin1(string.cast()) == expected }
    };
    let external = v8::String::new_external_onebyte_static(scope, b"kept outside the heap");
    let others = ["'\\u0100'", "'a'.repeat(40) + 'b'", "'\\u0100b'.repeat(40).slice(1)"];
    let borrowers = [
        "(text => (/x/.test(text), text))('abcdefghijklm'.concat('nopqrst'))",
        "'--abcdefghijklmnopqrst-'.slice(2, -1)",
        "(text => (({})[text] = 1, text))(['abcdefghijklm', 'nopqrst'].join(''))",
    ];
    reads_as(evaluate(scope, "'caf\\xe9'"), Some(b"caf\xe9"))
        && reads_as(evaluate(scope, "['a', 'b', 'c'].join('')"), Some(b"abc"))
        && external.is_some_and(|it| reads_as(it.into(), None))
        && others.into_iter().all(|it| reads_as(evaluate(scope, it), None))
        && borrowers
            .into_iter()
            .all(|it| reads_as(evaluate(scope, it), Some(b"abcdefghijklmnopqrst")))
}

fn maps(scope: &mut Scope) -> bool {
    [
        ("({})", Some(0)),
        ("({ a: 1, b: 2, c: 3, 0: 4 })", Some(3)),
        ("[1, 2]", Some(1)),
        ("({ __proto__: null, a: 1 })", None),
        ("new Proxy({ a: 1 }, {})", None),
        ("globalThis", None),
    ]
    .into_iter()
    .all(|(source, count)| named_property_count(evaluate(scope, source)) == count)
}

fn arrays_off_heap(scope: &mut Scope) -> bool {
    let array = evaluate(scope, "new Uint32Array(new ArrayBuffer(200), 8, 5)");
    let array = array.cast::<v8::TypedArray>();
    let data = array.data().addr();
    array_field(array, BYTE_LENGTH_OFFSET) == array.byte_length()
        && array_field(array, EXTERNAL_POINTER_OFFSET) == data
        && array_field(array, BASE_POINTER_OFFSET) == 0
}

fn arrays_on_heap(scope: &mut Scope) -> bool {
    [1, LARGEST_ON_HEAP, LARGEST_ON_HEAP + 1].into_iter().all(|size| {
        let source = format!("new Uint8Array({size}).map((_, index) => index + 1)");
        let array = evaluate(scope, &source).cast::<v8::TypedArray>();
        let is_small = size <= LARGEST_ON_HEAP;
        array.has_buffer() != is_small
            && bytes_on_heap(array).map_or(!is_small, |bytes| {
                // SAFETY: V8 says that it is on the heap, and it is compared at once.
                is_small && unsafe { bytes.as_ref() }.iter().copied().eq(1..=size as u8)
            })
    })
}

fn frames(scope: &mut Scope) -> bool {
    thread_local!(static AGREES: Cell<bool> = const { Cell::new(false) });

    extern "C" fn answer(call: Call) {
        let details = call.details();
        let same = |index| word(call.argument(index)) == word(details.get(index as i32));
        AGREES.set(
            call.count() == details.length() as usize
                && word(call.receiver()) == word(details.this().into())
                && (0..=call.count()).all(same),
        );
        match call.count() {
            _ if !AGREES.get() => {}
            0 => call.set_integer_result(-7),
            count => call.set_result(call.argument(count - 1)),
        }
    }

    let function = v8::Function::new_raw(scope, Call::callback(answer)).expect("V8 has room");
    let [receiver, first, last, integer] =
        ["[]", "'a'", "({})", "-7"].map(|source| evaluate(scope, source));
    [(&[first, last][..], last), (&[], integer)].into_iter().all(|(arguments, expected)| {
        function.call(scope, receiver, arguments).is_some_and(|it| it.strict_equals(expected))
            && AGREES.get()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Limits};

    /// A development build makes no snapshot, and so no check.
    #[test]
    fn the_layouts_are_those_of_this_v8() {
        crate::set_flags(&[]);
        crate::initialize(1);
        let mut engine = Engine::new(None, Limits { memory: 1 << 32, ..Limits::default() });
        assert_eq!(engine.run(|scope, _| check_layouts(scope)), Ok(()));
    }
}
