//! What a binding's Rust signature says about its JavaScript side.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{FnArg, GenericArgument, Pat, PathArguments, ReturnType, Type};

pub struct Signature {
    pub name: syn::Ident,
    /// Whether the first parameter is the scope, or the heap or the isolate that it leads to.
    pub takes_scope: bool,
    may_run_javascript: bool,
    pub parameters: Vec<Parameter>,
    /// The C type that a fast call returns, if the result has one.
    pub fast_output: Option<TokenStream>,
    /// An expression that tells whether a fast call needs a handle scope.
    pub makes_handles: TokenStream,
    output_types: String,
}

pub struct Parameter {
    pub passing: Passing,
    declaration: String,
}

pub enum Passing {
    /// A fast call receives it unboxed, as this C type.
    Scalar(TokenStream),
    /// `&str`, which needs room on the caller's stack.
    Str,
    /// `Text`, which is read where V8 keeps it.
    Text,
    /// `&[T]` or `&mut [T]`, which is lent for the length of the call.
    Slice {
        is_mutable: bool,
        is_optional: bool,
    },
    Value,
}

impl Signature {
    pub fn of(function: &syn::Signature) -> Self {
        let mut inputs = function
            .inputs
            .iter()
            .filter_map(|input| if let FnArg::Typed(input) = input { Some(input) } else { None })
            .peekable();
        let is_scope = |input: &syn::PatType| parts(&input.ty).0.ends_with("Scope");
        let is_heap = |input: &syn::PatType| matches!(&*parts(&input.ty).0, "Heap" | "Isolate");
        let first = inputs.next_if(|input| is_scope(input) || is_heap(input));
        let mut parameters: Vec<Parameter> = Vec::new();
        let is_lent =
            |it: &&Type| matches!(Passing::of_value(it), Passing::Text | Passing::Slice { .. });
        let types = inputs.clone().map(|input| &*input.ty).filter(|it| !is_lent(it));
        let is_plain = first.is_none() && function.generics.params.is_empty();
        let makes_handles = if is_plain && types.clone().all(|it| parts(it).0 != "str") {
            quote!(false #(|| <#types as ::engine::FromJs>::MAKES_HANDLES)*)
        } else {
            quote!(true)
        };
        // Read backwards, because only trailing options may be left out in TypeScript.
        let mut may_omit = true;
        for input in inputs.rev() {
            may_omit &= parts(&input.ty).0 == "Option";
            parameters.insert(0, Parameter::of(input, may_omit));
        }
        let unit = syn::parse_quote!(());
        let output =
            if let ReturnType::Type(_, output) = &function.output { output } else { &unit };
        Self {
            name: function.ident.clone(),
            takes_scope: first.is_some(),
            may_run_javascript: first.is_some_and(is_scope),
            parameters,
            fast_output: fast_output(output),
            makes_handles,
            output_types: typescript(output, true),
        }
    }

    pub fn has_slices(&self) -> bool {
        self.parameters.iter().any(|it| matches!(it.passing, Passing::Slice { .. }))
    }

    /// Refuses a binding that could move or free what it has been lent.
    pub fn check(&self) -> syn::Result<()> {
        let has_text = self.parameters.iter().any(|it| matches!(it.passing, Passing::Text));
        let fault = if self.may_run_javascript && self.has_slices() {
            "JavaScript can detach a slice: take `&Heap` in place of the scope, or a `Value` and use `NoGc`"
        } else if self.takes_scope && has_text {
            "an allocation can move `Text`: take a `Local<String>` and use `Text::new`"
        } else {
            return Ok(());
        };
        Err(syn::Error::new(self.name.span(), fault))
    }

    pub fn js_name(&self) -> String {
        camel_case(&self.name)
    }

    pub fn typescript(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|p| p.declaration.as_str()).collect();
        format!("({}): {}", parameters.join(", "), self.output_types)
    }

    pub fn allows_fast_call(&self) -> bool {
        !self.may_run_javascript && self.fast_output.is_some()
    }
}

impl Parameter {
    fn of(input: &syn::PatType, may_omit: bool) -> Self {
        let name =
            if let Pat::Ident(name) = &*input.pat { camel_case(&name.ident) } else { "".into() };
        let passing = match scalar(&input.ty) {
            Some(raw) => Passing::Scalar(raw),
            None => Passing::of_value(&input.ty),
        };
        // The underscore keeps names such as `function` from reading as keywords.
        let mark = if may_omit { "?" } else { "" };
        Self { passing, declaration: format!("{name}_{mark}: {}", typescript(&input.ty, false)) }
    }
}

impl Passing {
    fn of_value(of: &Type) -> Self {
        let slice = |of: &Type, is_optional| {
            let is_mutable = matches!(of, Type::Reference(it) if it.mutability.is_some());
            Self::Slice { is_mutable, is_optional }
        };
        let (name, arguments) = parts(of);
        match (name.as_str(), arguments.as_slice()) {
            ("str", _) => Self::Str,
            ("Text", _) => Self::Text,
            ("[]", _) => slice(of, false),
            ("Option", [inner]) if parts(inner).0 == "[]" => slice(inner, true),
            _ => Self::Value,
        }
    }
}

fn camel_case(name: &syn::Ident) -> String {
    let name = name.unraw().to_string();
    let mut words = name.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

/// A type's last name and its type arguments, looking through references.
fn parts(of: &Type) -> (String, Vec<&Type>) {
    match of {
        Type::Reference(reference) => parts(&reference.elem),
        Type::Slice(slice) => ("[]".into(), vec![&slice.elem]),
        Type::Array(array) => ("Vec".into(), vec![&array.elem]),
        Type::Tuple(tuple) => ("()".into(), tuple.elems.iter().collect()),
        Type::Group(group) => parts(&group.elem),
        Type::Path(path) => {
            let last = path.path.segments.last().expect("a path has a segment");
            let mut arguments = Vec::new();
            if let PathArguments::AngleBracketed(generics) = &last.arguments {
                for argument in &generics.args {
                    if let GenericArgument::Type(argument) = argument {
                        arguments.push(argument);
                    }
                }
            }
            (last.ident.to_string(), arguments)
        }
        _ => (String::new(), Vec::new()),
    }
}

fn scalar(of: &Type) -> Option<TokenStream> {
    match parts(of).0.as_str() {
        "bool" | "i32" | "u32" => Some(quote!(#of)),
        "f64" | "i64" | "u64" | "usize" => Some(quote!(f64)),
        _ => None,
    }
}

/// A `Result` has none. If making an error deoptimises the caller of a fast call, V8 throws
/// `undefined` in its place, and an error can run JavaScript or change a shape that code relies on.
fn fast_output(of: &Type) -> Option<TokenStream> {
    let (name, arguments) = parts(of);
    if name == "()" && arguments.is_empty() { Some(quote!(())) } else { scalar(of) }
}

fn typescript(of: &Type, is_output: bool) -> String {
    let (name, arguments) = parts(of);
    let inner = |of: &Type| typescript(of, is_output);
    match (name.as_str(), arguments.as_slice()) {
        ("Result" | "Local", [value, ..]) => inner(value),
        ("Option", [value]) => format!("({} | undefined)", inner(value)),
        ("Vec", [item]) => format!("{}[]", inner(item)),
        ("()" | "Result", []) => "void".into(),
        ("()", items) => {
            format!("[{}]", items.iter().map(|item| inner(item)).collect::<Vec<_>>().join(", "))
        }
        ("[]" | "HeldBytes", _) => "(ArrayBufferView | ArrayBufferLike)".into(),
        ("bool" | "Boolean", _) => "boolean".into(),
        ("u8" | "u16" | "i32" | "u32" | "i64" | "u64" | "usize" | "f64" | "Key", _) => {
            "number".into()
        }
        ("str" | "String", _) => "string".into(),
        ("CString" | "PathBuf" | "OsString", _) if is_output => "string".into(),
        ("CString" | "PathBuf" | "OsString", _) => "(string | Uint8Array)".into(),
        ("Function", _) => "Function".into(),
        _ => "any".into(),
    }
}
