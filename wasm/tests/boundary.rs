//! The functions that JavaScript calls, run inside WebAssembly and used as the host uses them.
#![cfg(target_arch = "wasm32")]
#![allow(clippy::indexing_slicing, clippy::unwrap_used, reason = "a panic fails the test")]

use js_sys::{JSON, Reflect, Uint8Array, Uint32Array};
use message_selector::internals::queue::machine::Outcome;
use message_selector::internals::row::{Cell, tag};
use message_selector::internals::text::utf16;
use message_selector_wasm::compiler::{compile, disassemble, file, parse_number};
use message_selector_wasm::frame::{reserve_cells, reserve_inbox, reserve_programs, reserve_text};
use message_selector_wasm::output::{numbers_address, output_address};
use message_selector_wasm::run::{cast_and_run, evaluate, matches};
use message_selector_wasm::{queue, run, set};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

const FALSE: (u32, u32) = (0, 0);
const TRUE: (u32, u32) = (1, 1);
const UNKNOWN: (u32, u32) = (0, run::UNKNOWN);

const NONE: u32 = u32::MAX;
const NEVER: f64 = f64::INFINITY;

fn to_js(json: Value) -> JsValue {
    JSON::parse(&json.to_string()).unwrap()
}

fn to_json(value: &JsValue) -> Value {
    serde_json::from_str(&String::from(JSON::stringify(value).unwrap())).unwrap()
}

fn compiled(definition: impl Into<JsValue>) -> Result<JsValue, JsValue> {
    compile(definition.into(), JsValue::UNDEFINED, None, false)
}

/// Copies `items` into an area of the frame, from item `at` on.
fn write<T: Copy>(reserve: fn(u32) -> usize, at: u32, items: &[T]) {
    let address = reserve(at + items.len() as u32);
    assert_ne!(address, 0);
    let area = std::ptr::with_exposed_provenance_mut::<T>(address);
    #[allow(unsafe_code, reason = "the host writes through this address too, and the room has just been reserved")]
    unsafe {
        area.add(at as usize).copy_from_nonoverlapping(items.as_ptr(), items.len());
    }
}

/// Two units to a word, from word `at` on.
fn write_text(at: u32, text: &[u16]) {
    let word = |pair: &[u16]| pair.iter().rev().fold(0, |word, &unit| word << 16 | u32::from(unit));
    write(reserve_text, at, &text.chunks(2).map(word).collect::<Vec<_>>());
}

fn output<T: Copy>(count: u32) -> Vec<T> {
    let start = std::ptr::with_exposed_provenance::<T>(output_address());
    #[allow(unsafe_code, reason = "the host reads through this address too, before its next call")]
    unsafe { std::slice::from_raw_parts(start, count as usize) }.to_vec()
}

fn numbers<const COUNT: usize>() -> [f64; COUNT] {
    #[allow(unsafe_code, reason = "as for `output`")]
    unsafe {
        *std::ptr::with_exposed_provenance(numbers_address())
    }
}

/// Gives where its casts start and end.
fn load(at: u32, definition: impl Into<JsValue>) -> [usize; 2] {
    let get = |answer: &JsValue, key: &str| Reflect::get(answer, &key.into()).unwrap();
    let answer = compiled(definition).unwrap();
    write(reserve_programs, at, &Uint32Array::from(get(&answer, "code")).to_vec());
    ["castsAt", "inputsAt"].map(|key| at as usize + get(&answer, key).as_f64().unwrap() as usize)
}

fn post(text: &str) {
    write(reserve_inbox, 0, &output::<u32>(file(text.into(), JsValue::UNDEFINED, JsValue::UNDEFINED).unwrap()));
}

fn cell(tag: u32, bits: u64) -> Cell {
    Cell { bits, ..Cell::of(tag) }
}

fn run(program: u32, first: u32, cells: &[Cell]) -> (u32, u32) {
    write(reserve_cells, first, cells);
    (matches(program, first), evaluate(program, first))
}

#[wasm_bindgen_test]
fn a_cell_has_the_layout_that_the_host_writes() {
    use std::mem::offset_of;
    assert_eq!(
        [size_of::<Cell>(), offset_of!(Cell, tag), offset_of!(Cell, column), offset_of!(Cell, bits)],
        [16, 0, 4, 8]
    );
}

#[wasm_bindgen_test]
fn compile_says_how_to_send_each_input() {
    let plans = &to_json(&compiled("a IN ('y', 'x') AND b LIKE 'ab%'").unwrap())["plans"];
    let expected = json!([
        {"isHeader": true, "path": ["a"], "reach": 2, "symbols": ["x", "y"], "gate": true, "isCompared": true},
        {"isHeader": true, "path": ["b"], "reach": 2, "gate": false, "isCompared": true},
    ]);
    assert_eq!(plans, &expected);
}

#[wasm_bindgen_test]
fn faults_are_thrown_with_spans_in_units() {
    let failure = to_json(&compiled("'😀' = NULL").unwrap_err());
    assert_eq!((&failure["problem"]["code"], &failure["source"]), (&json!("syntax"), &json!("'😀' = NULL")));
    assert_eq!(failure["problem"]["span"], json!({"start": 7, "end": 11}));
    let too_deep = compile("((a))".into(), to_js(json!({"maxLength": 99, "maxDepth": 1})), None, false);
    assert_eq!(to_json(&too_deep.unwrap_err())["problem"]["code"], "limit");
}

#[wasm_bindgen_test]
fn a_lone_surrogate_crosses_as_bytes() {
    let source = [utf16("a LIKE '"), vec![0xd83d], utf16("'")].concat();
    load(0, Uint8Array::from(bytemuck::cast_slice::<_, u8>(&source)));
    write_text(0, &[0xd83d, 0xfffd]);
    assert_eq!([0, 1].map(|at| run(0, 0, &[Cell::range(tag::TEXT, at..at + 1)])), [TRUE, FALSE]);
}

#[wasm_bindgen_test]
fn each_kind_of_cell_is_read() {
    load(0, "a > 1.5 AND b = 'x'");
    let (two, x) = (cell(tag::DOUBLE, 2f64.to_bits()), cell(tag::SYMBOL, 0));
    assert_eq!(run(0, 0, &[two, x]), TRUE);
    assert_eq!(run(0, 0, &[cell(tag::LONG, 2), x]), TRUE);
    assert_eq!(run(0, 0, &[two, cell(tag::SYMBOL, u32::MAX.into())]), FALSE);
    for (tag, expected) in [(tag::ABSENT, UNKNOWN), (tag::NULL, UNKNOWN), (tag::TRUE, FALSE), (tag::OTHER, FALSE)] {
        assert_eq!(run(0, 0, &[cell(tag, 0), x]), expected);
    }
}

#[wasm_bindgen_test]
fn areas_are_read_at_any_offset_and_survive_growth() {
    load(100, "a LIKE '%é😀'");
    write_text(5, &utf16("café😀!"));
    assert_eq!(run(100, 5, &[Cell::range(tag::TEXT, 10..17)]), FALSE);
    assert_eq!(run(100, 5, &[Cell::range(tag::TEXT, 10..16)]), TRUE);
    for reserve in [reserve_cells, reserve_text, reserve_programs] {
        assert_ne!(reserve(50_000), 0);
        assert_eq!(reserve(u32::MAX), 0);
        assert_eq!(reserve(1), reserve(50_000));
    }
    assert_eq!(run(100, 5, &[]), TRUE);
}

#[wasm_bindgen_test]
fn a_definition_joins_parts() {
    load(0, to_js(json!({"kind": "not", "parts": [{"kind": "jms", "source": "a"}]})));
    assert_eq!(run(0, 0, &[Cell::boolean(false)]), TRUE);
    assert_eq!(run(0, 0, &[Cell::boolean(true)]), FALSE);
}

#[wasm_bindgen_test]
fn casts_are_applied_before_the_run() {
    let [casts, end] = load(7, to_js(json!({"kind": "jms", "source": "n > 9", "coerce": {"n": "number"}})));
    write_text(0, &utf16("10x"));
    for (length, expected) in [(2, TRUE), (1, FALSE), (3, UNKNOWN)] {
        let results = [0, 1].map(|exactly| {
            write(reserve_cells, 0, &[Cell::range(tag::TEXT, 0..length)]);
            cast_and_run(7, casts, end, 0, exactly)
        });
        assert_eq!(expected, results.into());
    }
}

#[wasm_bindgen_test]
fn disassemble_gives_a_listing() {
    assert!(disassemble("a > 0.1".into()).unwrap().contains("a > 0.1"));
}

#[wasm_bindgen_test]
fn doubles_are_read_and_written_as_in_javascript() {
    for double in [0.1, -1.5, 1e21, 1e-7, 5e-324, f64::MIN, -1.234_567_890_123_456_7e-6] {
        let text = String::from(JSON::stringify(&double.into()).unwrap());
        assert_eq!(parse_number(&text).unwrap().as_f64(), Some(double));
        assert!(disassemble(format!("a > {double:e}").into()).unwrap().contains(&format!("a > {text} ")), "{text}");
    }
    assert_eq!(parse_number("9007199254740993").unwrap(), JsValue::from(9_007_199_254_740_993_i64));
    assert!(parse_number("ten").unwrap().is_undefined());
}

#[wasm_bindgen_test]
fn a_set_tells_its_columns_and_outputs_its_matches_in_order() {
    let handle = set::set_new();
    let add = |text, replacing| {
        post(text);
        set::set_add(handle, replacing, 0)
    };
    let (first, second) = (add("n = 1", NONE), add("n > 1", NONE));
    let replacement = add("n = 2", first);
    let changes = to_json(&set::set_column_changes(handle).unwrap());
    let (headers, n) = (json!([-1, [0, 0]]), json!([0, [1, 0]]));
    let expected =
        json!([{"column": 0, "edge": headers, "name": ""}, {"column": 1, "edge": n, "name": "n", "reach": 0}]);
    assert_eq!(changes, expected);
    assert!(set::set_column_changes(handle).unwrap().is_undefined());

    write(reserve_cells, 3, &[Cell { column: 1, ..cell(tag::LONG, 2) }]);
    assert_eq!(output::<u32>(set::set_search(handle, 3, 1, false)), [replacement, second]);
    assert_eq!(output::<u32>(set::set_search(handle, 3, 1, true)), [replacement]);
    [second, replacement].into_iter().for_each(|member| set::set_remove(handle, member));
    assert_eq!(
        to_json(&set::set_column_changes(handle).unwrap()),
        json!([{"column": 1, "name": ""}, {"column": 0, "name": ""}])
    );
    set::set_free(handle);
}

#[wasm_bindgen_test]
fn a_queue_serves_what_a_view_selects_and_outputs_its_counts() {
    let handle = queue::queue_new();
    post("n = 2");
    let view = queue::queue_open_view(handle, 0, 0, 0);
    let taker = queue::queue_open_taker(handle, view, 1, NEVER);
    let [unmatched, selected] = [1, 2].map(|n| {
        write(reserve_cells, 0, &[Cell { column: 1, ..cell(tag::LONG, n) }]);
        queue::queue_send(handle, 0, 1, n as f64, 4, 50.0, NEVER)
    });
    assert!(queue::queue_outlook(handle));
    assert_eq!(queue::queue_take(handle, NONE, NEVER), selected);
    assert_eq!(numbers(), [1, taker, NONE].map(f64::from));
    assert!(!queue::queue_outlook(handle));
    assert_eq!(numbers(), [50.0, NEVER]);
    queue::queue_end(handle, selected, Outcome::Acked as usize);
    queue::queue_counts(handle);
    assert_eq!(numbers(), [2.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    assert!(queue::queue_advance(handle, 50.0));
    assert_eq!(numbers(), [queue::EXPIRED, unmatched].map(f64::from));
    queue::queue_free(handle);
}
