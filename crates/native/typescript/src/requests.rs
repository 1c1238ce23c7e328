//! The modules and files that a text of JavaScript names with literals.

use swc_common::BytePos;
use swc_ecma_ast::{
    ArrowExpr, BinExpr, BinaryOp, CallExpr, Callee, Class, ExportAll, Expr, ExprOrSpread, Function,
    ImportDecl, Lit, MetaPropKind, NamedExport, NewExpr, Str,
};
use swc_ecma_parser::{EsSyntax, Parser, StringInput, Syntax};
use swc_ecma_visit::{Visit, VisitWith};

use crate::strip::with_room_to_parse;

/// A way of asking, a specifier, and whether that happens as the module loads. The ways are
/// `require`, `import`, and for a file that a worker or a child may run, `path` and `url`, which are
/// relative to the text's own.
type Request = (&'static str, String, bool);

#[derive(Default)]
struct Requests {
    found: Vec<Request>,
    is_deferred: bool,
}

/// Undefined if the text cannot be parsed.
#[engine::binding]
fn find_requests(text: String, is_module: bool) -> Option<Vec<(&'static str, String, bool)>> {
    let find = |text: String| {
        let syntax = Syntax::Es(EsSyntax {
            import_attributes: true,
            explicit_resource_management: true,
            ..EsSyntax::default()
        });
        let text = text.trim_start_matches('\u{feff}');
        let end = BytePos(u32::try_from(text.len() + 1).ok()?);
        let mut parser = Parser::new(syntax, StringInput::new(text, BytePos(1), end), None);
        let mut requests = Requests::default();
        match is_module {
            true => parser.parse_module().ok()?.visit_with(&mut requests),
            false => parser.parse_commonjs().ok()?.visit_with(&mut requests),
        }
        Some(requests.found)
    };
    with_room_to_parse(text, find).ok()?
}

impl Requests {
    fn add(&mut self, way: &'static str, specifier: Option<&str>) {
        let is_loaded = !self.is_deferred && matches!(way, "require" | "import");
        self.found.extend(specifier.map(|it| (way, it.to_owned(), is_loaded)));
    }

    fn deferring(&mut self, visit: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.is_deferred, true);
        visit(self);
        self.is_deferred = before;
    }

    fn add_import(&mut self, specifier: &Str) {
        self.add("import", specifier.value.as_str());
    }
}

impl Visit for Requests {
    fn visit_function(&mut self, function: &Function) {
        self.deferring(|it| function.visit_children_with(it));
    }

    fn visit_arrow_expr(&mut self, function: &ArrowExpr) {
        self.deferring(|it| function.visit_children_with(it));
    }

    fn visit_class(&mut self, class: &Class) {
        self.deferring(|it| class.visit_children_with(it));
    }

    fn visit_import_decl(&mut self, import: &ImportDecl) {
        self.add_import(&import.src);
    }

    fn visit_export_all(&mut self, export: &ExportAll) {
        self.add_import(&export.src);
    }

    fn visit_named_export(&mut self, export: &NamedExport) {
        export.src.iter().for_each(|it| self.add_import(it));
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        call.visit_children_with(self);
        let Some((first, rest)) = call.args.split_first() else { return };
        let specifier = literal(&first.expr);
        match &call.callee {
            Callee::Import(_) => self.add("import", specifier),
            Callee::Expr(callee) if is_require(callee) => self.add("require", specifier),
            Callee::Expr(callee) if owner_of(callee, "resolve").is_some_and(is_require) => {
                self.deferring(|it| it.add("require", specifier));
            }
            Callee::Expr(callee) if is_meta(callee, "resolve") => {
                self.deferring(|it| it.add("import", specifier));
            }
            // As in `path.join(__dirname, 'jobs', 'mail.js')`.
            _ if is_own_folder(&first.expr) => {
                let steps: Option<Vec<_>> = rest.iter().map(|it| literal(&it.expr)).collect();
                self.add("path", steps.map(|it| it.join("/")).as_deref());
            }
            _ => {}
        }
    }

    fn visit_bin_expr(&mut self, sum: &BinExpr) {
        sum.visit_children_with(self);
        if sum.op == BinaryOp::Add && is_own_folder(&sum.left) {
            self.add("path", literal(&sum.right));
        }
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        new.visit_children_with(self);
        if let Some([ExprOrSpread { expr: relative, .. }, base]) = new.args.as_deref()
            && is_meta(&base.expr, "url")
        {
            self.add("url", literal(relative));
        }
    }
}

fn literal(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Lit(Lit::Str(text)) => text.value.as_str(),
        Expr::Tpl(text) if text.exprs.is_empty() => text.quasis.first()?.cooked.as_ref()?.as_str(),
        _ => None,
    }
}

/// Bundlers put underscores before the name.
fn is_require(expression: &Expr) -> bool {
    expression.as_ident().is_some_and(|name| name.sym.trim_start_matches('_') == "require")
}

fn is_own_folder(expression: &Expr) -> bool {
    expression.is_ident_ref_to("__dirname") || is_meta(expression, "dirname")
}

/// Whether it is this property of `import.meta`.
fn is_meta(expression: &Expr, property: &str) -> bool {
    let meta = owner_of(expression, property).and_then(Expr::as_meta_prop);
    meta.is_some_and(|it| it.kind == MetaPropKind::ImportMeta)
}

/// The `object` of `object.property`.
fn owner_of<'a>(expression: &'a Expr, property: &str) -> Option<&'a Expr> {
    expression.as_member().filter(|it| it.prop.is_ident_with(property)).map(|it| &*it.obj)
}
