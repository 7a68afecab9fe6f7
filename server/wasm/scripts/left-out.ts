// What the small module lacks. A call that reaches one of these functions traps, and `js/engine.ts` repeats it in the whole
// module. So this list decides what a check downloads, and never what it finds.
//
// An entry is the path of a function, which may skip modules, or the full path of a module and `::*`. A function that the
// compiler inlines has no symbol, so it needs `#[inline(never)]` to be named here.

export const LEFT_OUT = [
  // Editing, layout, pictures, views, runs and `evaluate`.
  'bpmn_wasm::dispatch_others',
  // The TOML parser.
  'bpmn_wasm::options::apply_config',
  // Other formats than BPMN.
  'bpmn_lint::rules::dmn::check',
  'bpmn_lint::rules::test::check',
  'bpmn_template::Contents::of',
  // Other encodings than UTF-8, and letters outside ASCII in the names of an expression.
  'encoding_rs::decode_to_utf8_raw',
  'unicode_properties::general_category',
  // The fixes that convert what is left of Camunda 7.
  'bpmn_migrate::Migrator::element',
  'bpmn_expr::to_feel::translate',
  // The values of expressions. The rules ask for their types, and evaluate only the timer of a start event.
  'bpmn_expr::Tree::evaluate',
  'bpmn_expr::Tree::test',
  ...['context', 'conversion', 'list', 'logic', 'number', 'range', 'statistics', 'string', 'temporal'].map(
    (module) => `bpmn_expr::feel::functions::${module}::*`,
  ),
  'jiff::TimeZoneDatabase::get',
  'jiff::fmt::strtime::*',
  // The date library's own messages.
  'jiff::ErrorKind::Display::fmt',
  'jiff::Debug::fmt',
  'jiff_core::Debug::fmt',
];
